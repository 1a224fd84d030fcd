"""The note for someone who asks where the work stopped, or what was done in some period."""

import re
from datetime import datetime, timedelta

from carryforward.distill.rules.extractor import shown_history
from carryforward.hook import handover as serving
from carryforward.project.workspace import Workspace
from carryforward.recall import cards, handover
from carryforward.recall.fence import fenced
from carryforward.recall.handover import Worked
from carryforward.recall.index.periods import named_period
from carryforward.recall.notes.assemble import NO_ROOM
from carryforward.recall.notes.note import Note
from carryforward.repository.observed import Observed, Seen
from carryforward.text import count, fingerprint, tokens
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import term_set

# A question in these words alone is about no part of the project, but about the work as such.
_OF_WORK_AS_SUCH = term_set(
    """stop stopped leave left off last latest previous recent recently earlier session sessions conversation chat
    time work worked working task tasks doing done did pick up resume continue carry catch recap remind summary
    summarize summarise status state stand stood progress next remaining pending unfinished finish finished middle
    happened going get got gotten far end ended point thing things stuff back speed fill bring list show
    steps past claude codex gemini opencode agent monday tuesday wednesday thursday friday saturday sunday date forgot
    hey hi hello good so ok whats project repo branch current currently today yesterday week month night
    morning day days ago
    busy today's was were quick quickly please again still open hand over handover break lunch weekend wrap wrapped
    january february march april may june july august september october november december accomplish achieve"""
)
_OF_US = Phrases(
    "i, we, me, us, my, our, last, latest, previous, next, left, recap, status, ^continue, ^resume, ^carry on"
)
_IN_OTHER_LANGUAGES = Phrases(
    """donde nos quedamos, dónde nos quedamos, dónde lo dejamos, dónde me quedé, en qué estábamos, onde paramos,
    onde parei, où en étions, où en étais, où en sommes, où on en était, wo waren wir, wo war ich, stehen geblieben,
    dove eravamo, на чём мы остановились, на чем мы остановились, どこまで, 前回の続き, 前回の作業, 做到哪, 进行到哪,
    進行到哪, 上次做了什么, 上次做了什麼, 어디까지"""
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DATE = re.compile(r"\d+(?:st|nd|rd|th)?")
_LONGEST_QUESTION = 30  # tokens
_BEFORE_THAT, _SEARCHED = 4, 200  # cards
_FRAME = 100  # tokens around the card
_WHERE = re.compile(r"\b(?:where|stop|left off|leave off)", re.IGNORECASE)
_PAST = "A record of the past, not a task: resume it only if asked. `carry show REF` opens one."


def is_asked(task: str) -> bool:
    if tokens(task) > _LONGEST_QUESTION:
        return False
    words = folded(_DATE.sub(" ", task))
    if _IN_OTHER_LANGUAGES.search(words):
        return len(term_set(_IN_OTHER_LANGUAGES.sub(" ", words))) <= 1
    return bool(_OF_US.search(words)) and term_set(words) <= _OF_WORK_AS_SUCH


def _period(task: str, now: datetime) -> tuple[datetime, datetime] | None:
    words, midnight = task.casefold(), now.replace(hour=0, minute=0, second=0, microsecond=0)
    if _WHERE.search(words):
        return None
    if days := re.search(r"\b(?:last|past) (\d{1,3}) days|\bpast (week)", words):
        return now - timedelta(days=7 if days[2] else int(days[1])), now
    if named := [number for number, day in enumerate(_WEEKDAYS) if day in words]:
        start = midnight - timedelta(days=(now.weekday() - named[0]) % 7)
        return start, start + timedelta(days=1)
    return named_period(task, now)


def note(space: Workspace, task: str, budget: int) -> Note | None:
    """None where there is no card, and so the history is no record of work."""
    if not (found := handover.latest_first(space, shown_history(space))):
        return None
    period = _period(task, space.now())
    if period:
        told = []
        rest = [one for one in found if one.card.ended and period[0] <= one.card.ended < period[1]]
        rows = [f"## {count(len(rest), 'piece')} of work in that time, the latest first", _PAST]
        rows = rows if rest else ["No work is recorded in that time."]
    else:
        last, text = _last(space, found, budget)
        told, rest = [last], [one for one in found if one is not last][:_BEFORE_THAT]
        rows = [text]
    for one in rest:
        day = f"{one.card.ended:%Y-%m-%d}: " if one.card.ended else ""
        heading = [] if period or told[1:] else ["\n## Before that"]
        more = [*rows, *heading, f"- {day}{cards.in_a_line(one.card)} ({one.card.ref})"]
        if tokens(fenced("\n".join(more))) > budget:
            break
        rows, told = more, [*told, one]
    text = fenced("\n".join(rows))
    return Note(
        id=fingerprint(task, text),
        task=task,
        budget=budget,
        text=text if tokens(text) <= budget else fenced(NO_ROOM),
        sources=list(dict.fromkeys(one.session.source for one in told)),
        refs=[one.card.ref for one in told],
        curator="cards",
    )


def _last(space: Workspace, found: list[Worked], budget: int) -> tuple[Worked, str]:
    """The hand-over with its whole card. Whoever asks for it gets it, even once it is dismissed."""
    seen, place = Seen.of(space.journal(Observed).of(Observed)), handover.place(space)
    pieces = [handover.as_piece(one, seen) for one in found[:_SEARCHED]]
    if not (piece := serving.chosen(pieces, place)):
        piece, place = pieces[0], None
    last = found[pieces.index(piece)]
    piece["text"] = piece["short"] = cards.lines(last.card, max(budget - _FRAME, _FRAME // 2), whole_paths=True)
    return last, serving.text(str(space.home), pieces, place, space.now().timestamp())
