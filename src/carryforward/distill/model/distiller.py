"""The model's steps. They are journalled, so folding them again makes no call."""

from collections import defaultdict
from collections.abc import Iterator

from msgspec.structs import replace

from carryforward.claims import person
from carryforward.claims.claim import Claim, Scope
from carryforward.distill.distiller import said, with_claim
from carryforward.distill.model import answered
from carryforward.distill.model.anchoring import Anchors
from carryforward.distill.model.answered import ModelStep, Ranking, Reading
from carryforward.distill.rules.held import Instructions
from carryforward.entries.digest import Statement
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import Author
from carryforward.entries.fold import fold, take
from carryforward.entries.history import History
from carryforward.entries.steps import BY_MODEL, Actor, Add, Amend, Rate, Replace, Retire, Signed, Support
from carryforward.kinds import Authority, Status
from carryforward.store.records import InstructionFiles, Journal
from carryforward.text import count
from carryforward.text.terms import terms

# By the importance that the model gave an entry.
CARRY_VALUE = {5: 3.8, 4: 2.6, 3: 1.5}
_REASON = {
    5: "the model judged that most later work depends on it",
    4: "the model judged that a whole area of work depends on it",
    3: "the model judged that it outlives its task",
}
# The ranked run from _FIRST_PLACE down, so that a strong line of an unread session can still come between them.
_FIRST_PLACE, _A_PLACE, _PASSED_OVER = 4.9, 0.1, 0.7
_RANKED = "the model ranked it number"
_ENDED = 0.5  # carry value: too little for the brief


class ModelDistiller:
    def __init__(self, history: History, journal: Journal) -> None:
        self._history, self._journal = history, journal
        readings = journal.of(Reading)
        gone = answered.forgotten(readings)
        readings = [answered.without(reading, gone) for reading in readings]
        every = [step for reading in readings for step in reading.steps]
        self._ended = {step.target for step in every if isinstance(step, Replace | Retire)}
        self._anchors = Anchors(history if every else History(()))
        self.read = answered.events_read(journal)
        self.reopened = [one for reading in readings for one in reading.reopened]
        self.cited: dict[str, Statement | None] = {}  # as `RulesDistiller` takes them
        self.steps: list[Signed] = []
        # Where two entries rest on one sentence, the one in force gets the sentence's own id.
        first_seen = {name: number for number, name in enumerate(dict.fromkeys(step.target for step in every))}
        for step in sorted(every, key=lambda step: (step.target in self._ended, first_seen[step.target])):
            if quote := answered.quote_of(step):
                self._anchors.statement(step.target, quote)
        for reading in readings:
            by_subject: dict[str, list[ModelStep]] = defaultdict(list)
            for step in reading.steps:
                by_subject[answered.subject(step)].append(step)
            for name, steps in by_subject.items():
                self.steps += self._signed(name, steps)

    def ratings(self, drafts: Drafts) -> Iterator[Signed]:
        ranking, files = self._journal.latest(Ranking), self._journal.latest(InstructionFiles)
        instructions = Instructions(files.files if files and self.steps else {})
        # A quote that makes a point comes before one that only says it again.
        again = {one.words.id for one in self.steps if isinstance(one.step, Support) and is_again(one.step)}
        cited = {name: place for place, name in enumerate(sorted(self.cited, key=again.__contains__))}
        ranking = inherited(ranking, drafts) if ranking else None
        for draft in drafts:
            if draft.worded_by is Actor.MODEL and importance(draft):
                value, reasons = _worth(draft, ranking)
                lead = replace(draft.lead.words, text=draft.text, terms=tuple(dict.fromkeys(terms(draft.text))))
                # The model's key comes without a value, so it gathers entries and replaces none.
                key = next((step.key for step in _own_steps(draft) if step.key), None)
                step = Rate(
                    target=draft.name,
                    order=(lead.id, *sorted(draft.order[1:], key=lambda name: cited.get(name, len(cited)))),
                    held_in=instructions.holding(lead),
                    key=key if key and not draft.key and key not in drafts.keys else None,
                    carry_value=round(value, 2),
                    reasons=reasons,
                )
                yield Signed(step=step)

    def _signed(self, name: str, steps: list[ModelStep]) -> Iterator[Signed]:
        """One item of an answer. All of it speaks with the authority of its first quote."""
        quotes = {at: self._anchors.statement(name, one) for at, one in enumerate(map(answered.quote_of, steps)) if one}
        if not (lead := quotes.get(0)):
            return
        # The person's words nearby, such as a bug report, do not vouch for the agent's.
        kept = {
            at: one for at, one in quotes.items() if one and (lead.authority.has_person or not one.authority.has_person)
        }
        wording = next((step for step in steps if isinstance(step, Add | Amend)), None)
        if wording and wording.text:
            text, kind = wording.text, wording.kind or lead.kind
            kept = {at: replace(one, text=text, kind=kind) for at, one in kept.items()}
        # One quote about the person must not take an entry about the project to their other projects.
        kept = {
            at: replace(one, claim=None) if one.is_personal and not lead.is_personal else one
            for at, one in kept.items()
        }
        kept = {at: with_claim(one) for at, one in kept.items()}
        keyed = next((one.claim for one in kept.values() if one.claim and one.claim.key), kept[0].claim)
        kept[0] = replace(kept[0], claim=keyed if keyed and keyed.key else _claim(steps[0], kept[0]))
        if isinstance(first := steps[0], Add | Support) and first.until:
            kept = {
                at: replace(one, claim=replace(one.claim or Claim(), until=first.until)) for at, one in kept.items()
            }
        author = Author(lead.authority, lead.span.by, BY_MODEL)
        quoting = [said(steps[at], one, author, self._history) for at, one in kept.items()]
        for one in kept.values():
            self.cited[one.id] = one if lead.authority.has_person and name not in self._ended else None
        yield from quoting
        latest = max(quoting, key=lambda one: one.order)
        yield from (replace(latest, step=step) for at, step in enumerate(steps) if at not in quotes)


def _claim(step: ModelStep, said: Statement) -> Claim | None:
    """The model's key and value, and its word that the entry is about the person, where the rules found neither."""
    if not isinstance(step, Add):
        return said.claim
    # It then goes to every project, so the person's own short sentence must be about themselves.
    is_personal = step.personal and said.authority is Authority.PERSON and person.may_be_of_oneself(said.span.quote)
    claim = replace(said.claim or Claim(), scope=Scope.USER) if is_personal else said.claim
    if not (step.key and step.value) or (step.key.startswith(f"{Scope.USER}.") and not is_personal):
        return claim
    return replace(claim or Claim(), key=step.key, value=step.value, standing=True, tentative=False)


def held(history: History, journal: Journal) -> list[Draft]:
    """The model's own entries that are in force, the most important first. It is shown these when it reads on."""
    model = ModelDistiller(history, journal)
    drafts = fold(model.steps).drafts
    take(drafts, model.ratings(drafts))
    found = (one for one in drafts if one.status is Status.ACTIVE and importance(one))
    return sorted(found, key=lambda one: (-importance(one), -sessions_of(one)))


def is_again(step: Add | Support) -> bool:
    return bool(step.quote and step.quote.again)


def is_placed(draft: Draft) -> bool:
    return any(reason.startswith(_RANKED) for reason in draft.reasons.get("carry_value", ()))


def importance(draft: Draft) -> int:
    """As the model last judged it; 0 where it has not."""
    return next((step.importance for step in reversed(_own_steps(draft)) if step.importance), 0)


def journal_name(draft: Draft) -> str:
    """By which the model's later steps name the entry. Unlike its id, that depends on no extractor."""
    first = _own_steps(draft)[0]
    return first.alias or first.target if isinstance(first, Support) else first.target


def sessions_of(draft: Draft) -> int:
    return len({one.words.session for one in draft.statements if one.actor is Actor.MODEL})


def _own_steps(draft: Draft) -> list[Add | Support]:
    return [one.step for one in draft.statements if one.actor is Actor.MODEL and isinstance(one.step, Add | Support)]


def inherited(ranking: Ranking, drafts: Drafts) -> Ranking:
    """What replaces an entry takes its place, and the others move up past one that has ended."""
    chosen: dict[str, str] = {}
    for name, why in ranking.chosen.items():
        draft, passed = drafts.get(name), set[str]()
        while draft and draft.superseded_by and draft.name not in passed:
            passed.add(draft.name)
            draft = drafts.get(draft.superseded_by)
        if draft and draft.is_open and _own_steps(draft):
            chosen.setdefault(journal_name(draft), "" if passed else why)
    return replace(ranking, chosen=chosen)


def _worth(draft: Draft, ranking: Ranking | None) -> tuple[float, tuple[str, ...]]:
    if draft.ended_by and draft.ended_by.actor is Actor.MODEL:
        return _ENDED, ("the model found that it no longer holds",)
    sessions = sessions_of(draft)
    value, reasons = CARRY_VALUE[importance(draft)] + 0.05 * min(sessions - 1, 4), [_REASON[importance(draft)]]
    if sessions > 1:
        reasons.append(f"it came up in {count(sessions, 'session')}")
    for place, (name, why) in enumerate(ranking.chosen.items() if ranking else ()):
        if name in draft.names:
            return _FIRST_PLACE - _A_PLACE * place, (
                f"{_RANKED} {place + 1}: {why}".rstrip(": "),
                *reasons,
            )
    is_passed_over = ranking and not set(draft.names).isdisjoint(ranking.considered)
    return value * _PASSED_OVER if is_passed_over else value, tuple(reasons)
