"""The few whole sentences that stand for a message."""

import re
from collections.abc import Iterable, Sequence

from carryforward.claims.classifying import is_standing_order
from carryforward.records.session import Act, Event
from carryforward.text import one_line, sentences, shorten, tokens
from carryforward.text.phrases import Phrases, folded
from carryforward.text.sentences import Sentence
from carryforward.text.terms import term_set
from carryforward.transcripts.pasted import pasted_rows

_LINK = re.compile(r"\[([^\]\n]{1,200})\]\([^)\s]{1,400}\)")
_DECORATION = re.compile(r"\*\*|^#{1,6} |[✅🎉✨🚀]\ufe0f?")
_RULE = re.compile("[─═━]{5}")  # it opens and closes an aside
_LEADS_ON = (":", "：")
_ENDS = (*_LEADS_ON, *".!?…,;。！？～")
_STILL_TO_COME = Phrases(
    """next step*, whats next, next action*, ^next, remaining, remains, still need*, still open, still to, not yet,
    loose end*, follow-up*, to do next, once you, once merged, after merg*, after you, you can now, youll need,
    you need to, ready for, waiting for, waiting on, ^please, ^try, let me know if you want, if you want,
    次のステップ, この後, 残り, 残って, 未対応, てください, 下一步, 接下来, 接下來, 尚未,
    próximos pasos, siguiente paso"""
)
_NONE = Phrases("^no, ^nothing, ^none, ^zero, there are no, there is no")
_COURTESY = Phrases("anything else, any other, any questions, further assistance, what would you like, the next task")
_AT_THE_END = 3  # sentences


def request(event: Event, room: int) -> str:
    """What the person typed, without what they pasted. `room` is in tokens."""
    if event.act is Act.ANSWER:
        return _fitted([f"{_clean(event.question)} → {_clean(event.text)}"], room)
    parts = sentences.split(event.text)
    rows = pasted_rows(parts) | {part.row for part in parts if part.code}
    pasted = range(min(rows), max(rows) + 1) if rows else ()  # prose within a paste is part of it
    typed: list[Sentence] = []
    for part in (part for part in parts if part.row not in pasted):
        # A further paragraph may be a paste that nothing marks.
        says_enough = len(term_set(" ".join(one.text for one in typed))) > 1
        if says_enough and not part.item and part.row > typed[-1].row + 1:
            break
        typed.append(part)
    return _fitted((_clean(part.text) for part in typed), room)


def report(message: str, room: int) -> str:
    """An agent says first what came of its work."""
    said = (_clean(part.text) for part in _prose(message) if not part.heading and not _asks(part))
    return _fitted((text for text in said if term_set(text)), room)


def title(plan: str, room: int) -> str:
    parts = _prose(plan)
    return _fitted([_clean(next((part for part in parts if part.heading), parts[0]).text)] if parts else [], room)


def question(message: str, room: int) -> str:
    """The one with which it hands the turn back, if any."""
    asking = [part for part in _prose(message)[-_AT_THE_END:] if _asks(part)]
    return _fitted((_clean(part.text) for part in asking if not _COURTESY.search(folded(part.text))), room)


def next_steps(message: str, room: int) -> str:
    """The list under "Next steps", or else a sentence near the end that says what remains."""
    parts = _prose(message)
    for number, part in reversed(list(enumerate(parts))):
        is_a_lead = part.heading or _clean(part.text).endswith(_LEADS_ON)
        is_their_lead = is_a_lead and _STILL_TO_COME.search(folded(_clean(part.text)))
        if is_their_lead and (steps := _fitted((_clean(one.text) for one in _under(parts, number)), room)):
            return steps
    last = (_clean(part.text) for part in parts[-_AT_THE_END:] if not part.heading)
    last = (text for text in last if not (_COURTESY.search(folded(text)) or text.endswith(_LEADS_ON)))
    return _fitted(
        (text for text in last if _STILL_TO_COME.search(folded(text)) and not _NONE.search(folded(text))), room
    )


def _under(parts: Sequence[Sentence], lead: int) -> Iterable[Sentence]:
    for part in parts[lead + 1 :]:
        if part.heading:
            return
        yield part


def _prose(message: str) -> list[Sentence]:
    """Without code, tables and quotes, where an agent repeats a tool, and without orders, which may come from one."""
    found, is_aside = [], False
    for part in sentences.split(message):
        if _RULE.search(part.text):
            is_aside = not is_aside
        elif not (is_aside or part.code or part.quoted or is_standing_order(part.text)):
            found.append(part)
    return found


def _asks(part: Sentence) -> bool:
    return _clean(part.text).endswith(("?", "？"))


def _clean(text: str) -> str:
    return one_line(_DECORATION.sub("", _LINK.sub(r"\1", text)))


def _fitted(texts: Iterable[str], room: int) -> str:
    """As many as fit. Only a first one that is too long is cut."""
    kept: list[str] = []
    for text in filter(None, texts):
        if tokens(" ".join([*kept, text])) > room:
            if not kept or (all(one.endswith(_LEADS_ON) for one in kept) and room > 2 * tokens(" ".join(kept))):
                left = room - tokens(" ".join(kept))
                kept.append(shorten(text, len(text) * left // tokens(text)))
            break
        kept.append(text)
    while len(kept) > 1 and kept[-1].endswith(_LEADS_ON):
        kept.pop()
    return " ".join([*(one if one.endswith(_ENDS) else f"{one};" for one in kept[:-1]), *kept[-1:]])
