"""What one session took, turn by turn, and which of the agent's edits stood."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from pathlib import PureWindowsPath

from msgspec import Struct

from carryforward.entries.entry import Ref, Span
from carryforward.hook.actions import WRITE_TOOLS, tool_key
from carryforward.records.session import Act, Call, Edit, Event, Session, Speaker
from carryforward.text import sentences, shorten, tokens
from carryforward.text.likeness import share
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms
from carryforward.transcripts.salience import CORRECTION

LONGEST_PAUSE = 10  # minutes; in a longer one the person was elsewhere
_OPENING = 400  # characters: further down a long turn is mostly pasted
_EXCERPT = 300
_READ_AT_MOST = 4000  # characters of one message or edit
_MOST_PROPOSALS = 12  # in a turn
# The agent's own plans, notes and scratch files are not the person's work.
_NOT_WORK = re.compile(
    r"(?:^|/)\.(?:claude|codex|gemini|cursor)/(?:plans|projects|tmp|todos)/|^/(?:private/)?tmp/[^/]+$"
)
_UNDOES_ALL = re.compile(r"\bgit (?:revert|reset --hard|(?:checkout (?:\S+ )?(?:-- )?|restore )\.(?:\s|$))")
_UNDOES_NAMED = re.compile(r"\b(?:git (?:restore (?!--staged)|checkout (?:\S+ )?-- )|rm )([^;&|\n]+)")
# Somebody puts a course of action forward.
PROPOSING = Phrases(
    """i recommend, id recommend, i suggest, id suggest, i propose, we could, we can, we should, you could,
    want me to, shall i, should i, shall we, should we, could we, can we, would you like, how about, what about,
    what if, why not, why dont we, lets, let me, ill, i will, reconsider, revisit,
    ましょう, おすすめ, 提案, どうですか, 建议, 建議, 推荐, 推薦, 要不要"""
)


class SessionEffort(Struct, frozen=True):
    """One edit, and what its turn had taken by then."""

    span: Span
    tokens: int
    minutes: float
    undone: str  # how it fell; empty if it stands


class TurnEffort(Struct, kw_only=True):
    """One turn of the person's, and the agent's work up to the next."""

    event: str
    span: Span
    correction: bool
    tokens: int = 0  # of both
    minutes: float = 0.0
    own_tokens: int = 0  # of the person's turn alone
    own_minutes: float = 0.0
    work: list[SessionEffort] = []  # its edits, as far as the first that stands
    proposals: list[tuple[Speaker, Span]] = []


class Effort(Struct):
    steps: list[TurnEffort]
    timed: bool
    # Of what the person wrote and the agent did. The agent's prose is left out: it may only repeat the brief.
    terms: set[str]


@dataclass
class _Made:
    step: int
    call: Call
    span: Span
    tokens: int
    minutes: float
    undone: str = ""


def effort(session: Session, name: str, source: str) -> Effort:
    steps: list[TurnEffort] = []
    made: list[_Made] = []
    touched: set[str] = set()
    last: datetime | None = None
    interrupted = False

    def span(event: Event, quote: str) -> Span:
        return Span(str(Ref(name, event.line, event.end_line)), source, quote[:_EXCERPT], event.time or session.started)

    for event in session.events:
        pause = min(LONGEST_PAUSE, max(0.0, (event.time - last).total_seconds() / 60)) if event.time and last else 0.0
        if event.speaker is Speaker.PERSON and event.act in (Act.INTERRUPT, Act.REJECT) and not event.text.strip():
            # The words that follow are the correction, unless the agent had not begun: then they finish the prompt.
            interrupted = bool(steps) and steps[-1].tokens > steps[-1].own_tokens
        elif event.speaker is Speaker.PERSON:
            step = TurnEffort(
                event=event.id, span=span(event, event.words.strip() or f"({event.act})"), correction=False
            )
            step.correction = bool(steps) and (interrupted or _corrects(event))
            step.own_tokens, step.own_minutes, interrupted = _size(event), pause, False
            steps.append(step)
        if not steps:
            continue
        step, last = steps[-1], event.time or last
        step.tokens += _size(event)
        step.minutes += pause
        touched.update(terms(_substance(event)))
        if event.speaker is not Speaker.MACHINE and event.act in (Act.SAY, Act.PLAN):
            found = islice(_proposals(event.text), max(0, _MOST_PROPOSALS - len(step.proposals)))
            step.proposals += [(event.speaker, span(event, sentence)) for sentence in found]
        if (call := event.call) and not call.failed:
            _undo(made, call, steps)
            files = [file for file in call.changed if not _NOT_WORK.search(file.replace("\\", "/"))]
            # Some exports show an edit without its file.
            if files or (tool_key(call.name) in WRITE_TOOLS and not (call.changed or call.read)):
                quote = shorten(f"{call.name} {', '.join(files)}", _EXCERPT)
                made.append(_Made(len(steps) - 1, call, span(event, quote), step.tokens, step.minutes))
    for edit in made:
        following, step = steps[edit.step + 1 : edit.step + 2], steps[edit.step]
        corrected = following[0].correction if following else interrupted
        if all(work.undone for work in step.work):
            undone = edit.undone or ("you corrected the agent next" if corrected else "")
            step.work.append(SessionEffort(edit.span, edit.tokens, edit.minutes, undone))
    # Some formats stamp only the person's turns, or give every event the session's start.
    stamps = {event.time for event in session.events if event.time}
    return Effort(steps, len(stamps) > len(steps), touched)


def _corrects(event: Event) -> bool:
    if event.act is Act.SAY:
        return bool(CORRECTION.search(folded(event.text[:_OPENING])))
    return event.act in (Act.REJECT, Act.INTERRUPT)


def _size(event: Event) -> int:
    call = event.call
    parts = [call.command, call.output, *(edit.old + edit.new for edit in call.edits)] if call else []
    return sum(map(tokens, [event.words, *parts]))


def _substance(event: Event) -> str:
    if call := event.call:
        return " ".join([call.command[:_EXCERPT], *call.changed, *(edit.new for edit in call.edits)])[:_READ_AT_MOST]
    return event.words[:_READ_AT_MOST] if event.speaker is Speaker.PERSON else ""


def _proposals(text: str) -> Iterator[str]:
    for sentence in sentences.split(text[:_READ_AT_MOST]):
        if not (sentence.code or sentence.quoted) and PROPOSING.search(folded(sentence.text)):
            yield sentence.text


def _undo(made: Sequence[_Made], call: Call, steps: Sequence[TurnEffort]) -> None:
    """Marks the earlier edits that this call takes back or puts right."""
    command = call.command if call.shell else ""
    everything = bool(_UNDOES_ALL.search(command))
    named = {
        PureWindowsPath(word.strip("'\"")).name for part in _UNDOES_NAMED.findall(command) for word in part.split()
    }
    for earlier in made if everything or named or call.changed else ():
        if earlier.undone:
            continue
        if everything or (named and any(PureWindowsPath(file).name in named for file in earlier.call.changed)):
            earlier.undone = "it was reverted"
        elif not set(call.changed).isdisjoint(earlier.call.changed):
            if any(_takes_back(new, old) for new in call.edits for old in earlier.call.edits if new.file == old.file):
                earlier.undone = "it was reverted or rewritten"
            elif steps[-1].correction and earlier.step < len(steps) - 1:
                earlier.undone = "its file was changed again after you corrected the agent"


def _takes_back(later: Edit, earlier: Edit) -> bool:
    """Whether most lines that the earlier edit added are gone, or, where it only removed some, most are back."""
    before, after = _lines(earlier.old), _lines(earlier.new)
    if added := after - before:
        return share(added, (_lines(later.old) if later.old else added) - _lines(later.new)) > 0.5
    return share(before - after, _lines(later.new) - _lines(later.old)) > 0.5


def _lines(text: str) -> set[str]:
    return {line.strip() for line in text[: 10 * _READ_AT_MOST].splitlines()} - {""}
