"""Every door's deliberate writes. The author's authority decides whether one takes effect or waits for review."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from carryforward.claims import classifying
from carryforward.claims.claim import Scope
from carryforward.entries import gate, paths
from carryforward.entries.entry import PERSON, Author, Entry, Sharing, Wording
from carryforward.entries.steps import Add, Amend, Keep, Put, Replace, Restore, Retire, Step
from carryforward.entries.writes import Write
from carryforward.errors import InvalidError
from carryforward.kinds import Status
from carryforward.project import lookup, write_log
from carryforward.project.recording import RefusedError
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, reach
from carryforward.text import likeness, one_line, shorten
from carryforward.tree.mirroring import take_edits
from carryforward.tree.planner import Planner, cleaned

INSTRUCTION = "instruction"  # stands in for a kind
_EXAMPLE = 'text "Staging listens on 6432.", kind "fact", key "staging.port", folder "project/releases"'
_LONGEST_ACCOUNT = 500


class Receipt(Struct, kw_only=True):
    outcome: Literal["saved", "held", "unchanged"]
    id: str = ""  # of the change, to undo it by; or of the proposal
    entry: Entry | None = None
    path: str = ""
    similar: list[Entry] = []  # near-duplicates
    current: list[Entry] = []  # what its key held before
    reach: str = ""  # who gets it
    left_out: str = ""  # why the person's entry is not in the brief

    def __str__(self) -> str:
        """For a person or a model."""
        about = f" {self.entry.id} ({self.entry.kind})" if self.entry else ""
        where = f" in {self.path}" if self.path else ""
        archived = self.entry is not None and self.entry.status is Status.ARCHIVED
        lines = {
            "saved": [f"{'Archived' if archived else 'Saved'}{about}{where}."],
            "held": [f"Proposed as {self.id}. It has no effect until the person approves it with `carry review`."],
            "unchanged": [f"Nothing changed: it is already there{where}."],
        }[self.outcome]
        if self.outcome == "saved" and self.entry and not archived and not self.entry.is_backed:
            lines += ["Search and notes find it now. It enters the brief only if the person approves it."]
        lines += [f"It is not in the brief: {self.left_out}."] * bool(self.left_out)
        lines += [self.reach] if self.reach else []
        disputed = self.entry and self.entry.status is Status.PROPOSED
        if self.entry and disputed:
            lines += [f"It is not in force: {self.entry.status_reason}."]
        held = "holds" if self.outcome == "held" or disputed else "held"
        lines += [f"The key {one.key} {held} {one.id}: {shorten(one.text, 200)}" for one in self.current]
        if self.similar:
            lines += ["These say nearly the same. Merge them into one, or replace or delete what is out of date:"]
            lines += [f"- {one.id} {one.file}: {shorten(one.text, 200)}" for one in self.similar]
        return "\n".join(lines)


def remember(
    space: Workspace,
    text: str,
    author: Author = PERSON,
    *,
    kind: str = "",
    key: str = "",
    folder: str = "",
    replaces: Sequence[str] = (),
    because: str = "",
    pin: bool = False,
    scope: Scope | None = None,
) -> Receipt:
    """A new entry. `folder` is its domain/topic/subtopic; `because` is what prompted it, in the author's words."""
    if kind == INSTRUCTION and scope not in (None, Scope.PROJECT):
        raise InvalidError("scope", "instructions are the project's, so give it another kind", "--kind constraint")
    if kind == INSTRUCTION:
        return instruct(space, text, author, because=because)
    with planning(space, author) as plan:
        try:
            step = plan.add(text, kind=kind, key=key, folder=folder, replaces=replaces)
        except InvalidError as error:
            raise InvalidError(error.field, error.cause, _EXAMPLE) from None
        step = replace(step, scope=scope or step.scope)
        steps: list[Step] = [step]
        if (twin := plan.twin(step)) and scope and author.is_person and not _has_scope(twin, scope):
            if twin.sharing is Sharing.SHARED or Scope.USER in (scope, twin.scope):
                raise InvalidError("scope", f"it is held already: move it with `carry edit {twin.id} --scope {scope}`")
            return submit(space, plan, [Amend(target=twin.id, scope=scope, seen=Wording(step.text, step.text))], author)
        if twin:
            steps = [Replace(target=name, by=twin.id, how="repeated") for name in step.replaces if name != twin.id]
            if author.is_person and twin.id not in {one.id for one in briefing.brief(space, plan.entries).items}:
                steps = [Amend(target=twin.id, text=step.text), *steps, *plan.keep(twin, twin.kept or None)]
            if not steps and not pin:
                return Receipt(outcome="unchanged", entry=twin, path=twin.file)
        pinned = [Keep(target=twin.id if twin else step.target, keep=True)] if pin else []
        return submit(space, plan, [*steps, *pinned], author, because)


def instruct(space: Workspace, text: str, author: Author = PERSON, *, because: str = "") -> Receipt:
    """One more line in instructions/AGENTS.md."""
    line = one_line(cleaned(text)).removeprefix("- ")
    if not any(letter.isalnum() for letter in line):
        raise InvalidError("text", "the instruction says nothing", "Use bullet points in summaries.")
    with planning(space, author) as plan:
        before = plan.files.get(paths.AGENTS, "")
        if any(likeness.identical(old.lstrip("-*+ "), line) for old in before.splitlines()):
            return Receipt(outcome="unchanged", path=paths.AGENTS)
        return submit(space, plan, plan.put(paths.AGENTS, f"{before}- {line}\n"), author, because)


def reword(space: Workspace, name: str, text: str, author: Author = PERSON, *, because: str = "") -> Receipt:
    """Where the new words say something else, the receipt's entry is a new one, which replaces the old."""
    with planning(space, author) as plan:
        entry = lookup.named(space, name)
        steps = plan.reword(entry, text) if text.strip() != entry.text else []
        return submit(space, plan, steps, author, because)


def keep(space: Workspace, name: str, carried: bool | None, author: Author = PERSON) -> Receipt:
    """Pins an entry in the brief (True), drops it from there (False), or leaves that to its carry value (None)."""
    with planning(space, author) as plan:
        return submit(space, plan, plan.keep(lookup.named(space, name), carried), author)


def retire(space: Workspace, name: str, author: Author = PERSON, *, because: str = "") -> Receipt:
    with planning(space, author) as plan:
        entry = lookup.named(space, name)
        # One that only faded would come back at its next use, so archiving it still says something.
        has_faded = entry.status is Status.ARCHIVED and entry.valid_to is None and author.is_person
        return submit(space, plan, [Retire(target=entry.id)] if entry.is_open or has_faded else [], author, because)


def restore(space: Workspace, name: str, author: Author = PERSON) -> Receipt:
    """It takes its key from whatever holds it now."""
    with planning(space, author) as plan:
        return submit(space, plan, [Restore(target=lookup.named(space, name).id)], author)


def set_triggers(
    space: Workspace, name: str, bring: Sequence[str] | None, never: Sequence[str] | None, author: Author = PERSON
) -> Receipt:
    """Replaces each list that is given."""
    with planning(space, author) as plan:
        step = Amend(
            target=lookup.named(space, name).id,
            bring_when=None if bring is None else tuple(bring),
            do_not_bring_when=None if never is None else tuple(never),
        )
        return submit(space, plan, [] if bring is None and never is None else [step], author)


def save(space: Workspace, path: str, text: str, author: Author = PERSON, *, because: str = "") -> Receipt:
    """Writes a whole file of knowledge/, instructions/ or skills/."""
    with planning(space, author) as plan:
        steps = plan.save(path, text)
        if steps and isinstance(steps[0], Add) and not steps[0].replaces and (twin := plan.twin(steps[0])):
            return Receipt(outcome="unchanged", entry=twin, path=twin.file)
        return submit(space, plan, steps, author, because)


@contextmanager
def planning(space: Workspace, author: Author) -> Iterator[Planner]:
    """Nothing else changes the project until the steps are submitted."""
    take_edits(space)
    with space.lock():
        plan = Planner(space.entries(), write_log.ledger(space).files, by_person=author.is_person)
        yield plan
    if author.is_person and _personal(plan.entries) != _personal(space.entries()):
        space.refresh(everywhere=True)  # with this project's lock released, as it takes the others'


def submit(space: Workspace, plan: Planner, steps: Sequence[Step], author: Author, because: str = "") -> Receipt:
    """Inside `planning`."""
    if not steps:
        return Receipt(outcome="unchanged")
    first, held = steps[0], "" if author.is_person else gate.why_held(steps, plan.by_id)
    receipt = Receipt(outcome="held" if held else "saved", path=first.target if "/" in first.target else "")
    if isinstance(first, Add):
        receipt.current = plan.holders(first)
        others = (one for one in plan.active if one.file and one.id not in first.replaces)
        receipt.similar = _near(first.text, (one for one in others if one not in receipt.current))
    write = write_log.new(space, steps, author, because[:_LONGEST_ACCOUNT], held)
    write = replace(write, aliases=plan.aliases(steps))
    if held:
        receipt.id = write_log.propose(space, write)
        return receipt
    space.record(write := replace(write, time=plan.moment(steps, write.time)))
    if not author.is_person and isinstance(first, Add) and first.kind in classifying.DIRECTIVES and not first.data:
        _offer(space, first, write, author)
    space.refresh(alone=True)
    receipt.id = write.id
    entries = space.entries()
    receipt.entry = next((one for one in entries if first.target in one.ids), None)
    if author.is_person and receipt.entry and receipt.entry.status is Status.ACTIVE:
        receipt.left_out = briefing.brief(space, entries).left_out.get(receipt.entry.id, "")
    receipt.reach = reach.of_a_change(space, receipt.entry, is_a_file=isinstance(first, Put))
    receipt.path = receipt.entry.file if receipt.entry else receipt.path
    return receipt


def require_person(author: Author) -> None:
    if not author.is_person:
        raise RefusedError("Only the person can approve, reject or undo.")


def _offer(space: Workspace, step: Add, write: Write, author: Author) -> None:
    """An agent's directive reaches no session by itself, so the person is asked. They approve these very words."""
    offer = write_log.new(space, [Amend(target=step.target, text=step.text)], author, write.because, gate.TO_THE_BRIEF)
    with suppress(RefusedError):
        write_log.propose(space, replace(offer, time=write.time))


def _has_scope(entry: Entry, scope: Scope) -> bool:
    return entry.sharing.is_for_the_team if scope is Scope.PROJECT else entry.scope is scope


def _personal(entries: Sequence[Entry]) -> list[Entry]:
    return [entry for entry in entries if entry.scope is Scope.USER]


_NEAR = 0.5


_MOST = 3


def _near(text: str, entries: Iterable[Entry]) -> list[Entry]:
    scored = sorted(((likeness.overlap(text, entry.text), entry) for entry in entries), key=lambda pair: -pair[0])
    return [entry for score, entry in scored[:_MOST] if score >= _NEAR]
