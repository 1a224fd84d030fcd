"""Which of the journal's writes are in force, which wait, and what the files of instructions/ and skills/ hold."""

from datetime import datetime, timedelta
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from carryforward.entries import merging, paths
from carryforward.entries.entry import Author
from carryforward.entries.steps import BY_FILE, Add, Amend, Dismiss, Keep, Put, Step
from carryforward.entries.writes import Settled, Undone, Witnessed, Write
from carryforward.kinds import Authority
from carryforward.store.records import Change, Journal
from carryforward.text import MARK, squash

RECORDS: tuple[type[Change], ...] = (Write, Settled, Undone, Witnessed)
_CLOCK_SLACK = timedelta(seconds=2)
_SHORTEST_SIGN = 8  # letters; fewer could stand in any command


class Effect(Struct):
    """One step in force."""

    step: Step
    write: Write
    authority: Authority  # accepted, once the person has approved it
    time: datetime


class Ledger:
    def __init__(self, journal: Journal) -> None:
        self.undone: set[str] = set()
        for undoing in reversed(journal.of(Undone)):  # latest first, since an undoing can itself be undone
            if undoing.id not in self.undone and undoing.author is Authority.PERSON:
                self.undone.add(undoing.target)
        self.writes = journal.of(Write)
        answers = (one for one in journal.of(Settled) if one.id not in self.undone and one.author is Authority.PERSON)
        self.answers = {answer.target: answer for answer in answers}
        self._witnessed = journal.of(Witnessed)

    def witness(self, write: Write) -> Witnessed | None:
        """The tool call that made this edit of a file. Its transcript may have come long after the edit."""
        calls = self._witnessed if write.door == BY_FILE else ()
        return next((call for call in calls if _made(call, write)), None)

    def author_of(self, write: Write) -> Author:
        """An agent, whatever the write says, where a transcript shows one making it."""
        if call := self.witness(write):
            return Author(Authority.AGENT, write.by, write.door, call.session)
        return Author(write.author, write.by, write.door, write.session)

    def why_held(self, write: Write) -> str:
        return write.held or ("a transcript shows an agent making this edit" if self.witness(write) else "")

    @cached_property
    def waiting(self) -> list[Write]:
        return [write for write in self._held if write.id not in self.answers and write.id not in self.redrafted]

    @cached_property
    def redrafted(self) -> dict[str, Write]:
        """By the id of each unanswered draft that a later one has replaced, the draft that then stood in its place."""
        found: dict[str, Write] = {}
        for number, write in enumerate(self._held):
            files = drafted_files(write) if write.id not in self.answers else set()
            # An edit on disk may be the person's own, so an agent's draft does not push it out.
            later = (
                one for one in self._held[number + 1 :] if files and (write.door != BY_FILE or one.door == BY_FILE)
            )
            if successor := next((one for one in later if files <= drafted_files(one)), None):
                found[write.id] = successor
        return found

    @cached_property
    def rejected(self) -> list[Write]:
        """With the earlier drafts of each."""
        names = {name for name, answer in self.answers.items() if not answer.approved}
        for name, successor in reversed(self.redrafted.items()):
            names |= {name} if successor.id in names else set()
        return [write for write in self.writes if write.id in names]

    @cached_property
    def effects(self) -> list[Effect]:
        """Oldest first. What was approved takes effect when it was approved."""
        found: list[Effect] = []
        for write in self.writes:
            if not self.why_held(write):
                found += [Effect(step, write, write.author, write.time) for step in write.steps]
            elif (answer := self.answers.get(write.id)) and answer.approved:
                found += [Effect(step, write, Authority.ACCEPTED, answer.time) for step in answer.steps or write.steps]
        return _without(self.undone, sorted(found, key=lambda effect: effect.time))

    @cached_property
    def _held(self) -> list[Write]:
        return [write for write in self.writes if write.id not in self.undone and self.why_held(write)]

    @cached_property
    def files(self) -> dict[str, str]:
        latest = ((path, texts[-1]) for path, texts in sorted(self.versions.items()))
        return {path: text for path, text in latest if text is not None and MARK not in path}

    @cached_property
    def versions(self) -> dict[str, list[str | None]]:
        """What each file has held, oldest first."""
        found: dict[str, list[str | None]] = {}
        for effect in self.effects:
            if isinstance(step := effect.step, Put) and effect.authority.has_person:
                texts = found.setdefault(step.target, [None])
                texts.append(merging.applied(step, texts[-1]))
        return found

    @property
    def former_lines(self) -> dict[str, list[str]]:
        """By file, those that only its history has, what was undone included."""
        found: dict[str, list[str]] = {}
        for write in (one for one in self.writes if not one.by):
            answer = self.answers.get(write.id)
            steps = () if write.held and not (answer and answer.approved) else write.steps
            for step in (one for one in (*steps, *(answer.steps if answer else ())) if isinstance(one, Put)):
                now = self.files.get(step.target, "").splitlines()
                for line in f"{step.before or ''}\n{step.after or ''}".splitlines():
                    if line.strip() and line not in now and line not in found.get(step.target, ()):
                        found.setdefault(step.target, []).append(line)
        return found

    @property
    def dismissed(self) -> set[str]:
        """Until the person next pins or drops it."""
        last = {one.step.target: one.step for one in self.effects if isinstance(one.step, Dismiss | Keep)}
        return {name for name, step in last.items() if isinstance(step, Dismiss)}


def drafted_files(write: Write) -> set[str]:
    """Each line for AGENTS.md stands by itself, so a write to that is no draft of it."""
    return {step.target for step in write.steps if isinstance(step, Put) and step.target != paths.AGENTS}


def _without(undone: set[str], effects: list[Effect]) -> list[Effect]:
    """An edit that made a new entry may have been edited again. The later edit then takes over from it."""
    kept: list[Effect] = []
    orphaned: dict[str, Add] = {}
    for effect in effects:
        step = effect.step
        if isinstance(step, Add) and (inherited := [orphaned[name] for name in step.replaces if name in orphaned]):
            step = replace(step, replaces=(*step.replaces, *(name for edit in inherited for name in edit.replaces)))
        if effect.write.id in undone:
            if isinstance(step, Add) and step.replaces:
                orphaned[step.target] = step
            continue
        if isinstance(step, Amend) and step.text and effect.authority.has_person and step.target in orphaned:
            kept.append(replace(effect, step=replace(orphaned.pop(step.target), text=step.text)))
        kept.append(replace(effect, step=step))
    return kept


def new_words(step: Step) -> list[str]:
    """The lines that it adds, squashed, where they are long enough to be known again."""
    return [sign for sign, new in _signs(step) if new and len(sign) >= _SHORTEST_SIGN]


def _made(call: Witnessed, write: Write) -> bool:
    saved = write.saved or write.time
    if call.time > saved + _CLOCK_SLACK:
        return False
    wrote, removed = squash(call.wrote), squash(call.removed)
    signs = [pair for step in write.steps for pair in _signs(step)]
    by_words = any(
        len(sign) >= _SHORTEST_SIGN
        and ((sign in wrote and sign not in removed) if new else sign in removed)
        and (new or sign not in wrote)
        for sign, new in signs
    )
    return by_words or saved <= call.ended + _CLOCK_SLACK


def _signs(step: Step) -> list[tuple[str, bool]]:
    """Words that a call which made this step would have written (True) or taken out (False)."""
    if isinstance(step, Put):
        added, removed = merging.added_lines(step), merging.removed_lines(step)
        return [(squash(line), line in added) for line in (*added, *removed)]
    if isinstance(step, Add | Amend) and step.text:
        return [(squash(step.text), True)]
    return [(step.target, False), (step.target, True)]
