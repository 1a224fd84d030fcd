"""Entries from what was said, through the real rules but without a store."""

from datetime import timedelta
from functools import cache

from carryforward.distill.rules.distiller import RulesDistiller
from carryforward.distill.rules.extract import extract
from carryforward.distill.rules.weigh import weigh
from carryforward.distill.rules.weights import SHIPPED_WEIGHTS, Weights
from carryforward.distill.settling import settle
from carryforward.entries import signing
from carryforward.entries.fold import fold
from carryforward.entries.history import History
from carryforward.entries.ledger import Ledger
from carryforward.entries.writes import Write
from carryforward.kinds import Authority
from carryforward.store.records import Journal
from carryforward.store.rows import Transcript
from carryforward.text import fingerprint
from carryforward.transcripts.reading import reopen
from tests.chats import FIRST_DAY
from tests.transcripts.logs import jsonl


def day(number):
    return FIRST_DAY + timedelta(days=number)


@cache
def weights():
    return Weights.parse(SHIPPED_WEIGHTS.read_text(encoding="utf-8"))


def digest(number, turns):
    messages = [{"role": "user", "content": turn} if isinstance(turn, str) else turn for turn in turns]
    times = (day(number) + timedelta(minutes=minute) for minute in range(len(messages)))
    text = jsonl(*(message | {"timestamp": time.isoformat()} for message, time in zip(messages, times, strict=True)))
    name = f"day-{number}"
    transcript = Transcript(name=name, session_id=name, source=name, format="neutral", started=day(number))
    return extract(reopen(transcript, text), transcript, weights())


def lived(*sessions, changes=(), now=None):
    """One session a day, from day 0. A session is one turn, or a list of them."""
    history = History(digest(n, [turns] if isinstance(turns, str) else turns) for n, turns in enumerate(sessions))
    journal = Journal(map(Journal.row, changes))
    rules = RulesDistiller(weigh(history, journal, weights()), history, (), {})
    drafts = fold([*rules.steps, *signing.signed(Ledger(journal).effects)]).drafts
    settle(drafts, [rules], history, journal, now or day(len(sessions)))
    return drafts.entries()


def wrote(time, *steps, author=Authority.PERSON):
    return Write(time=time, author=author, id=fingerprint(repr((time, steps)), length=8), steps=steps)


def having(entries, words):
    """The one entry with these words, apart from a rejected path."""
    (entry,) = [entry for entry in entries if words in entry.text and entry.kind != "rejected"]
    return entry


def active(entries):
    return [entry for entry in entries if entry.status == "active"]
