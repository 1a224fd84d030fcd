"""Cuts a session down to what is worth a model's time: the person's words, and the agent's that bear on them."""

import re
from collections.abc import Collection, Sequence

from msgspec import Struct

from carryforward.entries.digest import Digest
from carryforward.records.session import Act, Event, Session, Speaker
from carryforward.text import one_line, sentences, shorten, squash, tokens
from carryforward.text.phrases import Phrases, folded
from carryforward.text.sentences import Sentence
from carryforward.transcripts.pasted import pasted_rows

_WORTH_KEEPING = 0.3  # how lasting the rules must think a sentence, for it to be cut last
_SHORT_REPLY = 15  # tokens; it may do no more than point at a part of the message before
# Tokens kept of each sort of text.
_TYPED, _PASTED, _PLAN, _CLOSING, _PASSING, _SENTENCE = 1500, 100, 750, 400, 110, 110
# The agent has found out why something went wrong.
_CAUSE = Phrases(
    """root cause, the cause, caused by, the problem is, the problem was, the issue is, the issue was, the bug is,
    the bug was, turns out, doesnt support, does not support, not supported, only works, workaround, silently,
    原因, 根因, 問題は, 问题在, 問題在"""
)
# The agent proposes, decides, explains or leaves something undone.
_WEIGHTY = Phrases(
    """recommend*, suggest*, propos*, option*, approach, want me, should, must, never, always, instead, rather than,
    because, so that, by design, intentional*, deliberate*, no longer, default*, requir*, cannot, cant, note, caveat,
    remain*, not yet, follow-up, defer*, later, left, out of scope, skip*, todo, next step*, still, revert*,
    提案, 推奨, 方針, 必要, 注意, 残, 今後, ため, 建议, 建議, 方案, 必须, 必須, 因为, 因為, 后续, 後續"""
)
_LITERAL = re.compile(r"`[^`]{1,200}`")
_CHOICE = re.compile(r"(?<![\w'])(?:\d{1,2}|[A-Fb-f])(?![\w'])")
_OPTION = re.compile(r"[\s#*|(-]{0,8}(?:[A-Za-z]{2,12} )?(?P<label>\d{1,2}|[A-Fa-f])[.):*|—– ]{1,4}(?P<words>.*)")
_LABELS = {
    Act.ANSWER: "PERSON, answering a question",
    Act.REJECT: "PERSON, refusing a step",
    Act.TODO: "AGENT, still to do",
}


class ShownTurn(Struct, frozen=True):
    """One event as the model sees it."""

    event: Event
    shown: str
    turn: str  # the id of the person's turn that it belongs to
    reply: Event | None  # what the person did next, if this was the last that they heard


class Stretch(Struct):
    """A session, or as much of one as fits a batch."""

    digest: Digest
    lines: list[ShownTurn] = []
    events: list[str] = []  # all that it stands for, shown or not
    size: int = 0  # tokens


def condense(session: Session, digest: Digest, read: Collection[str], room: int) -> list[Stretch]:
    """What is not yet `read` of a session, in stretches of at most `room` tokens."""
    lasting: dict[str, list[str]] = {}
    for statement in digest.statements:
        if statement.lasting >= _WORTH_KEEPING or statement.claim:
            lasting.setdefault(statement.event, []).append(squash(statement.span.quote))
    own = {turn.event for turn in digest.turns} | {statement.event for statement in digest.statements}
    events = [event for event in session.events if event.act is not Act.CALL or event.id in own]
    last_list = next((event for event in reversed(events) if event.act is Act.TODO), None)
    spoken = [event for event in events if event.act is not Act.TODO or event is last_list]
    stretches = [Stretch(digest, events=[e.id for e in events if e.act is Act.TODO and e is not last_list])]
    turn = ""
    before: ShownTurn | None = None
    for number, event in enumerate(spoken):
        turn = event.id if event.speaker is Speaker.PERSON and event.text else turn
        following = [later for later in spoken[number + 1 : number + 3] if later.act not in (Act.TODO, Act.INTERRUPT)]
        after = following[0] if following else None
        shown = shorten_to(_shown(event, after, lasting.get(event.id, [])), room // 2 - 10)
        line = ShownTurn(event, shown, turn, after if after and after.speaker is Speaker.PERSON else None)
        if event.id not in read:
            if stretches[-1].size + _size(line) > room:
                stretches.append(Stretch(digest))
            # A turn makes no sense without what it answers, even if that was read before.
            context = [before] if before and shown and not stretches[-1].lines else []
            for added in [*context, line] if shown else []:
                stretches[-1].lines.append(added)
                stretches[-1].size += _size(added)
            stretches[-1].events.append(event.id)
        before = line if shown else before
    return [stretch for stretch in stretches if stretch.lines]


def shorten_to(text: str, limit: int) -> str:
    size = tokens(text)
    return text if size <= limit else shorten(text, len(text) * limit // size)


def _size(line: ShownTurn) -> int:
    return tokens(line.shown) + 2


def _shown(event: Event, after: Event | None, lasting: Sequence[str]) -> str:
    if event.speaker is Speaker.MACHINE or not event.text or event.act in (Act.INTERRUPT, Act.APPROVE, Act.CALL):
        return ""
    label = _LABELS.get(event.act, event.speaker.upper())
    if event.act is Act.ANSWER:
        text = one_line(event.words + (f" ({event.detail})" if event.detail else ""))
    elif event.act is Act.TODO:
        text = shorten_to(" | ".join(one_line(row[4:]) for row in event.text.split("\n") if row[:3] == "[ ]"), _PASSING)
    elif event.speaker is Speaker.PERSON:
        text = _persons(event.text, lasting)
    elif event.act is Act.PLAN:
        approved = after is not None and after.act is Act.APPROVE
        label = "PLAN, approved" if approved else "PLAN, not approved"
        text = _agents(event.text, lasting, _PLAN if approved else _CLOSING)
    else:
        at_work = after is not None and after.speaker is Speaker.AGENT and after.act is Act.SAY
        # A long message in the middle of the work is an account of it, and not a remark in passing.
        passing = at_work and tokens(event.text) < _CLOSING
        reply = after.text if after and after.speaker is Speaker.PERSON else ""
        pointed_at = _pointed_at(reply, event.text) if tokens(reply) <= _SHORT_REPLY else []
        text = _agents(event.text, [*pointed_at, *lasting], _PASSING if passing else _CLOSING, passing=passing)
    return f"{label}: {text}" if text else ""


def _pointed_at(reply: str, message: str) -> list[str]:
    """The options that a reply such as "2" or "B, and 4" may mean."""
    labels = {label.lower() for label in _CHOICE.findall(reply)}
    options = (_OPTION.match(row) for row in message[: sentences.LONGEST_MESSAGE].split("\n") if labels)
    return [
        squash(found["words"])
        for found in options
        if found and found["label"].lower() in labels and squash(found["words"])
    ]


def _persons(message: str, lasting: Sequence[str]) -> str:
    parts = sentences.split(message)
    pasted = pasted_rows(parts)
    # Where a turn is too long, its two ends are the likeliest to be typed.
    order = sorted(range(len(parts)), key=lambda n: (not _is_lasting(parts[n], lasting), min(n, len(parts) - 1 - n)))
    kept = _fitting(parts, [n for n in order if parts[n].row not in pasted], _TYPED, _TYPED)
    kept |= _fitting(parts, [n for n, part in enumerate(parts) if part.row in pasted], _PASTED, _PASTED // 2)
    return _joined(message, parts, kept, pasted)


def _agents(message: str, lasting: Sequence[str], room: int, *, passing: bool = False) -> str:
    parts = sentences.split(message)
    # A cause is often announced in one sentence and given in the next.
    causes = {number + step for number, part in enumerate(parts) if _CAUSE.search(folded(part.text)) for step in (0, 1)}
    opening = room // 100  # sentences: a plan opens with its purpose and its reasons
    worth = {}
    for number, part in enumerate(parts):
        text = folded(part.text)
        telling = 4 * _is_lasting(part, lasting) + 3 * (number in causes)
        if (telling or not passing) and (not part.code or part.text.startswith("|")):
            at_an_end = number < opening or number >= len(parts) - 2
            asks = text.endswith(("?", "？"))
            worth[number] = telling + 3 * at_an_end + 2 * (asks or bool(_WEIGHTY.search(text)))
            worth[number] -= part.code + part.indented + (len(_LITERAL.sub("", text)) < len(text) / 2)
    kept = _fitting(parts, sorted(worth, key=lambda number: -worth[number]), room, _SENTENCE)
    return _joined(message, parts, kept, ())


def _is_lasting(part: Sentence, lasting: Sequence[str]) -> bool:
    flat = squash(part.text) if lasting else ""
    return bool(flat) and any(quote in flat or (len(flat) > 12 and flat in quote) for quote in lasting)


def _fitting(parts: Sequence[Sentence], order: Sequence[int], room: int, longest: int) -> dict[int, str]:
    kept = {}
    for number in order:
        text = shorten_to(one_line(parts[number].text), longest)
        if tokens(text) <= room and squash(text):
            kept[number] = text
            room -= tokens(text) + 1
    return kept


def _joined(message: str, parts: Sequence[Sentence], kept: dict[int, str], pasted: Collection[int]) -> str:
    """On one line, so that no message can pass for the start of another."""
    rows = message[: sentences.LONGEST_MESSAGE].split("\n")
    words: list[str] = []
    for number, part in enumerate(parts):
        if number not in kept:
            words += ["…"] * (bool(kept) and words[-1:] != ["…"])
            continue
        if number == 0 or parts[number - 1].row != part.row:
            # The numbers of a list are how the person will refer to it.
            marker = rows[part.row].partition(part.text)[0].strip() if part.item else ""
            words += ["¶"] * (number - 1 in kept) + [marker] * marker[:1].isdigit()
        text = kept[number]
        words.append(f"<pasted>{text}</pasted>" if part.row in pasted else text)
    return " ".join(words).replace("</pasted> ¶ <pasted>", " ¶ ").replace("</pasted> <pasted>", " ")
