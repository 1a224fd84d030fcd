"""Finds where a settled decision is reopened, or a rejected path is proposed again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from carryforward.claims import parsing
from carryforward.entries.entry import Entry, transcript_name
from carryforward.entries.history import History
from carryforward.kinds import Kind, Status, Tier
from carryforward.metrics.effort import TurnEffort
from carryforward.metrics.hits_and_misses import Topics, in_force
from carryforward.metrics.report import Evidence
from carryforward.records.session import Speaker
from carryforward.text.likeness import share
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

# What an entry turns down: "pnpm, not npm", "never use Redis".
_TURNED_DOWN = re.compile(
    r"(?:\b(?:instead of|rather than|(?:never|don.?t|do not|stop|not) (?:use|using|add|go back to))|, not|\band not) "
    r"(?:(?:the|a|an|any|using) )?(?P<what>[^,;:.()]{2,40}?)"
    r"(?= (?:because|since|for|in|to|as|so|and|or|when)\b|[,;:(]|\.(?!\w)|$)",
    re.IGNORECASE,
)
_LONGEST_NAME = 3  # terms
# The sentence leads away from what it goes on to name.
_AGAINST = Phrases(
    """not, no, never, dont, wont, without, instead of, rather than, avoid*, remov*, delet*, drop*, replac*, from,
    skip*, rid of, ない, 不"""
)
_ADOPTING = Phrases("use, using, add, adding, try, switch*, go with, go back, move to, introduc*, install, 使, 用")
_REOPENING = Phrases(
    """reconsider*, revisit*, rethink*, switch* to, switch* from, go back to, move away, instead of, rather than,
    replac*, really need, still want, still need, 見直, 改用, 重新考虑, 重新考慮"""
)
_MOST_OF_IT = 0.5
_FEWEST_SHARED = 2


@dataclass
class _Settled:
    entry: Entry
    since: int  # the number of the session that settled it
    refused: list[set[str]]
    chosen: set[str]
    topic: set[str]


class Relitigation:
    def __init__(self, entries: Sequence[Entry], history: History, topics: Topics) -> None:
        by_id = {entry.id: entry for entry in entries}
        self._settled: list[_Settled] = []
        for entry in entries:
            lasting = entry.tier is not Tier.SCRATCH and entry.status is not Status.PROPOSED
            if lasting and entry.authority.has_person and entry.kind in (Kind.DECISION, Kind.REJECTED, Kind.CONSTRAINT):
                since = min(history.index.get(transcript_name(span.ref), -1) for span in entry.provenance)
                refused = _refused(entry, [by_id[name] for name in entry.supersedes if name in by_id])
                chosen = set() if _is_refusal(entry) else set(terms(entry.value))
                self._settled.append(_Settled(entry, since, refused, chosen, topics.of(entry)))

    def within(self, number: int, steps: Sequence[TurnEffort]) -> Iterator[Evidence]:
        """Each entry once a session, and each sentence once."""
        waiting = [one for one in self._settled if one.since < number]
        for speaker, span in (proposal for step in steps for proposal in step.proposals):
            text = folded(span.quote)
            adopting, reopening = _ADOPTING.search(text), _REOPENING.search(text)
            if not (adopting or reopening):
                continue
            against = _AGAINST.search(text)
            after = terms(text[adopting.end() : against.start() if against else None]) if adopting else []
            put_forward = set(after[:_LONGEST_NAME])
            questioned = set(terms(text[reopening.end() :])) if reopening else set()
            who = "you" if speaker is Speaker.PERSON else "the agent"
            for one in waiting:
                if not in_force(one.entry, span.time):
                    continue
                if any(name <= put_forward for name in one.refused):
                    what = f"{who} proposed a rejected path again"
                elif _reopens(one, questioned, put_forward, asks=text.endswith(("?", "？"))):
                    what = f"{who} reopened a decision"
                else:
                    continue
                yield Evidence(what, span, one.entry.provenance[0], one.entry.id)
                # One choice may stand in several entries: the decision, and the path that it rejected.
                waiting = [other for other in waiting if other is not one and not _same_refusal(one, other)]
                break


def _reopens(one: _Settled, questioned: set[str], put_forward: set[str], *, asks: bool) -> bool:
    if one.entry.kind is Kind.REJECTED or any(name <= questioned for name in one.refused):
        return False
    if one.chosen:
        return one.chosen <= questioned and not one.chosen <= put_forward
    shared = one.topic & questioned - put_forward
    enough = len(shared) >= _FEWEST_SHARED and share(one.topic, shared) >= _MOST_OF_IT
    return asks and enough and one.entry.kind is Kind.DECISION


def _refused(entry: Entry, replaced: Sequence[Entry]) -> list[set[str]]:
    # One plain word ("instead of failing") names no path, unless it is known as a tool.
    names = [found["what"] for found in _TURNED_DOWN.finditer(entry.text)]
    names = [name for name in names if len(terms(name)) > 1 or name[0].isupper() or name[0] == "`"]
    names += claim.replaces if entry.key and (claim := parsing.of_text(entry.text)) else ()
    names += [entry.value] if _is_refusal(entry) else [old.value for old in replaced if old.value != entry.value]
    return [name for name in map(set, map(terms, names)) if 0 < len(name) <= _LONGEST_NAME]


def _is_refusal(entry: Entry) -> bool:
    return entry.kind is Kind.REJECTED or ".not_" in (entry.key or "")


def _same_refusal(one: _Settled, other: _Settled) -> bool:
    return any(name in other.refused for name in one.refused)
