"""Has the model read one batch: asks, checks every part of the answer, and sends the faults back."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from carryforward.distill.model import answers, prompts, quotes
from carryforward.distill.model.answered import Evidence, Finding, Review
from carryforward.distill.model.answers import FaultError, Item, Quote
from carryforward.distill.model.batch import Batch
from carryforward.distill.model.condense import CANDIDATE
from carryforward.distill.providers.model import ModelError, Schema
from carryforward.text import fingerprint, shorten, squash
from carryforward.transcripts.salience import is_acknowledgement

Ask = Callable[[str, Schema], str]

REPAIRS = 2  # rounds, for the whole answer and then for its items
_LONGEST_TEXT, _LONGEST_THESIS, _LONGEST_TRIGGER, _MOST_TRIGGERS = 500, 400, 80, 8
_SHORTEST_QUOTE = 4  # letters
# So many flagged sentences are never all wrong: an answer with no item comes from a model that did not read.
_MANY_CANDIDATES = 15
_KEY = re.compile(r"[\w-]{1,40}(?:\.[\w-]{1,40}){1,3}")
_CODE = re.compile(r"`([^`]{1,200})`")
_HELD_ID = re.compile(r"e\d+")


class BatchResult(Struct):
    review: Review
    refused: int  # items
    failure: str = ""  # why the run should not go on


def answer_to(ask: Ask, prompt: str, schema: Schema, form: type[answers.F]) -> answers.F:
    complaint = ""
    for _ in range(REPAIRS):
        try:
            return answers.parsed(form, ask(prompt + complaint, schema))
        except FaultError as error:
            fault = str(error)
            complaint = prompts.UNUSABLE.format(fault=fault)
    raise ModelError(f"The model's answer could not be used: {shorten(fault, 200)}.")


def read(batch: Batch, ask: Ask, now: datetime) -> BatchResult:
    schema = answers.schema(answers.Answer)
    answer = answer_to(ask, batch.prompt(), schema, answers.Parts)
    check, failure = _Check(batch), ""
    refused = check.take(answer.items)
    lost = len(refused)
    for _ in range(REPAIRS):
        if not refused:
            break
        before = len(check.kept)
        try:
            refused = check.take(answers.parsed(answers.Parts, ask(_repair(batch, refused), schema)).items)
        except FaultError:
            continue
        except ModelError as error:
            failure = str(error)
            break
        lost = max(0, lost - (len(check.kept) - before))
    findings = check.findings()
    theses = _theses(batch, answer.sessions)
    cited = {evidence.session for finding in findings for evidence in finding.evidence}
    done = [stretch for stretch in batch.sessions.values() if stretch.digest.name in cited | theses.keys()]
    flagged = sum(line.shown.count(CANDIDATE) for line, _ in batch.turns.values())
    if lost > len(findings) or not done or (not findings and flagged >= _MANY_CANDIDATES):
        # What it did support is kept, but its silence on the rest counts for nothing.
        done, theses = [], {}
        failure = failure or "The model's answer made too little sense of the sessions; try a more capable model."
    events = tuple(event for stretch in done for event in stretch.events)
    return BatchResult(Review(time=now, events=events, theses=theses, findings=findings), lost, failure)


def _theses(batch: Batch, given: list[Any]) -> dict[str, str]:
    found = {}
    for part in given:
        with suppress(FaultError):
            one = answers.checked(answers.Thesis, part)
            if one.id in batch.sessions and squash(one.thesis):
                found[batch.sessions[one.id].digest.name] = shorten(one.thesis, _LONGEST_THESIS)
    return found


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
        self.kept: dict[str, Finding] = {}  # by the id that the model used
        self.flat = {number: squash(line.shown) for number, (line, _) in batch.turns.items()}
        self.known = "".join([*self.flat.values(), *(squash(finding.text) for finding in batch.held.values())])

    def take(self, items: list[Any]) -> list[tuple[Any, str]]:
        """Keeps the good items, and returns the others with their faults."""
        refused = []
        for given in items:
            try:
                item = answers.checked(Item, given)
                finding = self._finding(item)
                if self.kept.setdefault(item.id, finding).text != finding.text:
                    raise FaultError(f"id: {item.id} is used by another item; give this one a new id")
            except FaultError as error:
                refused.append((given, str(error)))
        return refused

    def findings(self) -> tuple[Finding, ...]:
        ids = {name: finding.id for name, finding in (self.batch.held | self.kept).items()}
        return tuple(
            replace(
                finding,
                replaces=tuple(ids[name] for name in finding.replaces if name in ids),
                merges=tuple(ids[name] for name in finding.merges if name in ids),
            )
            for finding in self.kept.values()
        )

    def _finding(self, item: Item) -> Finding:
        held = self.batch.held.get(item.id)
        if not held and _HELD_ID.fullmatch(item.id):
            raise FaultError(f"id: there is no held entry {item.id}; new items are n1, n2 and so on")
        if not squash(item.text) or len(item.text) > _LONGEST_TEXT:
            raise FaultError("text: write one or two sentences, under 220 characters")
        for name in _CODE.findall(item.text):
            if not all(squash(word) in self.known for word in re.findall(r"\w+", name)):
                raise FaultError(f"text: `{name}` is nowhere in the dialogue; say no more than it does")
        evidence = [self._evidence(item.evidence[0])]
        # The item does not rest on its further quotes, so a bad one is only dropped.
        for quote in item.evidence[1:]:
            with suppress(FaultError):
                evidence.append(self._evidence(quote))
        triggers = [trigger for trigger in item.triggers if 0 < len(trigger) <= _LONGEST_TRIGGER]
        return Finding(
            id=held.id if held else fingerprint(evidence[0].event, evidence[0].span.quote, item.text),
            text=item.text,
            kind=item.kind,
            value=item.value,
            evidence=tuple(dict.fromkeys(evidence)),
            key=item.key.lower() if _KEY.fullmatch(item.key) else "",
            triggers=tuple(triggers[:_MOST_TRIGGERS]),
            replaces=tuple(item.replaces),
            merges=tuple(item.merges),
            closed=item.closed,
        )

    def _evidence(self, given: Quote) -> Evidence:
        wanted = squash(given.quote)
        if len(wanted) < _SHORTEST_QUOTE or is_acknowledgement(given.quote):
            raise FaultError('evidence.0.quote: it states nothing; quote what was agreed to, with this as "assent"')
        # Models miscount, so the nearest turn that has the words will do.
        holding = [number for number, flat in self.flat.items() if wanted in flat or number == given.turn]
        for number in sorted(holding, key=lambda number: abs(number - given.turn)):
            if found := quotes.evidence(*self.batch.turns[number], given.quote, given.assent):
                return found
        raise FaultError(f"evidence.0.quote: it is not in turn {given.turn} or any other; copy one sentence exactly")
