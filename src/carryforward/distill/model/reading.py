"""Has the model read one batch: asks, checks every part of the answer, and sends the faults back."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime
from functools import partial
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from carryforward.claims.claim import Expiry, On, Scope
from carryforward.distill.model import answers, prompts, quotes
from carryforward.distill.model.answered import ModelStep, Reading, Reopening, thesis_of
from carryforward.distill.model.answers import Citation, FaultError, Item
from carryforward.distill.model.batch import Batch
from carryforward.distill.model.distiller import importance, journal_name
from carryforward.distill.providers.asking import Ask, UnusableError, answer_to
from carryforward.distill.providers.model import ModelError
from carryforward.entries import guarding
from carryforward.entries.entry import Guard
from carryforward.entries.steps import Add, Amend, Merge, Quote, Replace, Retire, Support
from carryforward.errors import InvalidError
from carryforward.kinds import Authority, Kind
from carryforward.text import fingerprint, shorten, squash
from carryforward.transcripts.salience import is_acknowledgement

FINISHED = "a model found that it was finished"
_REPAIRS = 2  # rounds, for the items that were refused
_LONGEST_TEXT, _LONGEST_THESIS, _LONGEST_TRIGGER, _MOST_TRIGGERS = 500, 400, 80, 16
_SHORTEST_QUOTE = 4  # letters
# So much dialogue always holds something: an answer with no item comes from a model that did not read.
_NEVER_EMPTY = 12_000  # tokens
_LEAST_IMPORTANCE = 3
_REPORTED = "the agent reported that it is finished or over"
_SCOPES = {True: Scope.PROJECT, False: Scope.PRIVATE, None: None}
_KEY = re.compile(r"[\w-]{1,40}(?:\.[\w-]{1,40}){1,3}")
_CODE = re.compile(r"`([^`]{1,200})`")
_HELD_ID = re.compile(r"e\d+")


class BatchResult(Struct):
    reading: Reading
    kept: int  # items
    refused: int
    failure: str  # why the run should not go on
    brief: list[str]  # the entries that a session should open with, where that has changed


def read(batch: Batch, ask: Ask, now: datetime) -> BatchResult:
    schema, parse = answers.schema(answers.Answer), partial(answers.parsed, answers.Parts)
    answer = answer_to(ask, batch.prompt(), schema, parse)
    check, failure = _Check(batch), ""
    refused = check.take(answer.items)
    lost = len(refused)
    for _ in range(_REPAIRS):
        if not refused:
            break
        before = len(check.kept)
        try:
            refused = check.take(answer_to(ask, _repair(batch, refused), schema, parse, tries=1).items)
        except UnusableError:
            continue
        except ModelError as error:
            failure = str(error)
            break
        lost = max(0, lost - (len(check.kept) - before))
    theses, items = _theses(batch, answer.sessions), len(check.kept)
    cited = {quote.session for _, quoted in check.kept.values() for quote in quoted}
    done = [stretch for stretch in batch.sessions.values() if stretch.digest.name in cited | theses.keys()]
    if lost > items or not done or (not items and batch.size >= _NEVER_EMPTY):
        # What it did support is kept, but its silence on the rest counts for nothing.
        done, theses = [], {}
        failure = failure or "The model's answer made too little sense of the sessions; try a more capable model."
    events = tuple(event for stretch in done for event in stretch.events)
    check.take_repeats(answer.sessions)
    names = check.names()
    brief = [names[name] for name in answer.brief if isinstance(name, str) and name in names]
    reading = Reading(time=now, events=events, theses=theses, steps=check.steps(), reopened=check.reopened())
    return BatchResult(reading, items, lost, failure, brief)


def _theses(batch: Batch, given: list[Any]) -> dict[str, str]:
    found = {}
    for part in given:
        with suppress(FaultError):
            one = answers.checked(answers.Thesis, part)
            if one.id in batch.sessions and squash(one.thesis):
                outcome, left = (shorten(text, _LONGEST_THESIS) for text in (one.thesis, one.next))
                found[batch.sessions[one.id].digest.name] = thesis_of(outcome, left)
    return found


def _end(until: str, quote: Quote) -> Expiry | None:
    if until.lower() == "branch":
        return Expiry(On.BRANCH, quote.branch) if quote.branch else None
    with suppress(ValueError):
        return Expiry(On.DATE, date.fromisoformat(until).isoformat())
    return Expiry(On.WORDS, shorten(until, _LONGEST_TRIGGER)) if until else None


def _guard(item: Item) -> Guard | None:
    """The item does not rest on it, so a bad one is only dropped."""
    with suppress(InvalidError):
        return (item.guard and guarding.checked(item.guard.edits, item.guard.runs)) or None
    return None


def _repair(batch: Batch, refused: list[tuple[Any, str]]) -> str:
    """Only the turns around those that the items cite are sent again."""
    items = [(json.dumps(given, ensure_ascii=False)[:2000], fault) for given, fault in refused[:40]]
    cited = {int(turn) for item, _ in items for turn in re.findall(r'"turn": "?(\d{1,6})', item)}
    dialogue = batch.dialogue({turn + step for turn in cited for step in (-1, 0, 1)})
    listing = "\n\n".join(f"{item}\nRefused: {fault}" for item, fault in items)
    return f"{prompts.REPAIR}\n# Refused\n{listing}\n\n# Dialogue\n{dialogue}"


class _Check:
    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self.kept: dict[str, tuple[Item, list[Quote]]] = {}  # by the id that the model used
        self.flat = {number: squash(line.shown) for number, (line, _) in batch.turns.items()}
        self.known = "".join([*self.flat.values(), *(squash(entry.text) for entry in batch.held.values())])

    def take(self, items: list[Any]) -> list[tuple[Any, str]]:
        """Keeps the good items, and returns the others with their faults."""
        refused = []
        for given in items:
            try:
                item = answers.checked(Item, given)
                if self.kept.setdefault(item.id, (item, self._quotes(item)))[0].text != item.text:
                    raise FaultError(f"id: {item.id} is used by another item; give this one a new id")
            except FaultError as error:
                refused.append((given, str(error)))
        return refused

    def take_repeats(self, sessions: list[Any]) -> None:
        """Each is one more quote of its entry. Nothing rests on it, so a bad one is only dropped."""
        lists = (part.get("again") for part in sessions if isinstance(part, dict))
        for given in (one for found in lists if isinstance(found, list) for one in found):
            with suppress(FaultError):
                repeat = answers.checked(answers.Repeat, given)
                cited = Citation(turn=repeat.turn, quote=repeat.quote)
                quote = self._evidence(cited)
                if quote.authority is Authority.PERSON and (repeat.id in self.kept or repeat.id in self.batch.held):
                    _, quoted = self.kept.setdefault(repeat.id, (Item(id=repeat.id, evidence=[cited]), []))
                    at = quoted.index(quote) if quote in quoted else len(quoted)
                    quoted[at : at + 1] = [replace(quote, again=True)]

    def names(self) -> dict[str, str]:
        """By the id that the model used, the one in the journal."""
        names = {name: journal_name(entry) for name, entry in self.batch.held.items()}
        for name, (item, quoted) in self.kept.items():
            if name not in names or self._is_corrected_by_the_agent(item, quoted):
                names[name] = fingerprint(quoted[0].event, quoted[0].span.quote, item.text)
        return names

    def _is_corrected_by_the_agent(self, item: Item, quoted: list[Quote]) -> bool:
        """The new words cannot go under the person's name, so they make an entry of the agent's."""
        held = self.batch.held.get(item.id)
        is_reworded = held and held.authority.has_person and item.text not in ("", held.text) and not item.closed
        return bool(is_reworded) and quoted[0].authority is Authority.AGENT

    def steps(self) -> tuple[ModelStep, ...]:
        names = self.names()
        return tuple(step for item, quoted in self.kept.values() for step in self._steps(item, quoted, names))

    def reopened(self) -> tuple[Reopening, ...]:
        names = self.names()
        return tuple(
            Reopening(names[name], quoted[0]) for name, (item, quoted) in self.kept.items() if self._only_reopens(item)
        )

    def _only_reopens(self, item: Item) -> bool:
        held = self.batch.held.get(item.id)
        return bool(held and item.reopened and item.text in ("", held.text) and not item.closed)

    def _steps(self, item: Item, quoted: list[Quote], names: dict[str, str]) -> Iterator[ModelStep]:
        held, name = self.batch.held.get(item.id), names[item.id]
        text, kind = item.text or (held.text if held else ""), item.kind or (held.kind if held else Kind.FACT)
        is_persons = quoted[0].authority.has_person
        # The agent's repeating an entry, which it may have from the brief, is no evidence for it.
        is_echo = held and not is_persons and text == held.text and not (item.closed or item.replaces or item.merges)
        if is_echo or self._only_reopens(item):
            return
        key = item.key.lower() if _KEY.fullmatch(item.key) else ""
        triggers = tuple(trigger for trigger in item.triggers if 0 < len(trigger) <= _LONGEST_TRIGGER)[:_MOST_TRIGGERS]
        value = item.setting.lower() if key and len(item.setting) <= _LONGEST_TRIGGER else ""
        added = Add(target=name, text=text, kind=kind, value=value, personal=item.personal)
        weight = item.value or (importance(held) if held else _LEAST_IMPORTANCE)
        is_new = not held or self._is_corrected_by_the_agent(item, quoted)
        first = added if is_new else Support(target=name, rewords=bool(held and text != held.text and not item.closed))
        until, scope = _end(item.until, quoted[0]), _SCOPES[item.team]
        first = replace(first, guard=_guard(item) if is_persons else None, scope=scope)
        yield replace(first, quote=quoted[0], importance=weight, key=key, triggers=triggers, until=until)
        yield from (Support(target=name, quote=quote, scope=None if quote.again else scope) for quote in quoted[1:])
        if held and is_new:
            yield Replace(target=journal_name(held), by=name)
        elif held:  # even with the same words, since the person's quote may now stand behind them
            yield Amend(target=name, text=text, kind=kind)
        yield from (Replace(target=names[other], by=name) for other in item.replaces if other in names)
        yield from (Merge(target=names[other], into=name) for other in item.merges if other in names)
        if item.closed:
            yield Retire(target=name, reason=FINISHED if is_persons else _REPORTED)

    def _quotes(self, item: Item) -> list[Quote]:
        is_held = item.id in self.batch.held
        if not is_held and _HELD_ID.fullmatch(item.id):
            raise FaultError(f"id: there is no held entry {item.id}; new items are n1, n2 and so on")
        if not (is_held or (item.kind and item.value)):
            raise FaultError("a new item needs `text`, `kind` and `value`")
        if ((item.text or not is_held) and not squash(item.text)) or len(item.text) > _LONGEST_TEXT:
            raise FaultError("text: write one or two sentences, under 300 characters")
        for name in _CODE.findall(item.text):
            if not all(squash(word) in self.known for word in re.findall(r"\w+", name)):
                raise FaultError(f"text: `{name}` is nowhere in the dialogue; say no more than it does")
        evidence = [self._evidence(item.evidence[0])]
        # The item does not rest on its further quotes, so a bad one is only dropped.
        for quote in item.evidence[1:]:
            with suppress(FaultError):
                evidence.append(self._evidence(quote))
        return list(dict.fromkeys(evidence))

    def _evidence(self, given: Citation) -> Quote:
        wanted = squash(given.quote)
        if len(wanted) < _SHORTEST_QUOTE or is_acknowledgement(given.quote):
            raise FaultError('evidence.0.quote: it states nothing; quote what was agreed to, with this as "assent"')
        # Models miscount, so the nearest turn that has the words will do.
        holding = [number for number, flat in self.flat.items() if wanted in flat or number == given.turn]
        for number in sorted(holding, key=lambda number: abs(number - given.turn)):
            if found := quotes.evidence(*self.batch.turns[number], given.quote, given.assent):
                return found
        raise FaultError(f"evidence.0.quote: it is not in turn {given.turn} or any other; copy one sentence exactly")
