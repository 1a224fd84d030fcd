"""Takes edits of the tree's files back through the gate. A file that cannot be read is left just as it is."""

import time
from collections.abc import Collection
from contextlib import suppress
from datetime import UTC, datetime
from functools import cached_property

from msgspec.structs import replace

from carryforward.decoding import decode
from carryforward.distill.rules.extractor import Extractor
from carryforward.entries import gate, merging, paths
from carryforward.entries.entry import Author, Span
from carryforward.entries.steps import BY_FILE, Add, Dismiss, Keep, Put, Retire, Step
from carryforward.errors import InvalidError, UnreadableError
from carryforward.kinds import Authority
from carryforward.project import write_log
from carryforward.project.recording import RefusedError
from carryforward.project.workspace import Workspace
from carryforward.recall import offered, standing
from carryforward.recall.brief import HEADINGS
from carryforward.text import fingerprint
from carryforward.tree import index_file, listing, witnessing
from carryforward.tree.disk import FOLDERS, NOT_A_FILE, Intent, Known, Mirror
from carryforward.tree.index_edits import IndexEdits, deleted_handover
from carryforward.tree.index_page import highlight_id
from carryforward.tree.planner import Planner, cleaned

_LARGEST = 2**20
_BEING_SAVED = 2  # seconds for which an empty file may be an editor's first step
_MID_TURN = "the file was saved while an agent was at work, so it may not be your edit"
_KINDS = {heading.lower(): kind for kind, heading in HEADINGS.items()}


def absorb(
    space: Workspace, vouched: Collection[str] = (), author: Author | None = None, *, patient: bool = True
) -> None:
    """With the project's lock held. The `vouched` files are known to have been edited by `author`.

    A file that was saved during an agent's turn stays as it is until that turn has ended, if we can be `patient`.
    """
    run = _Run(space, patient=patient)
    changed = run.mirror.changed()
    # Deletions come last, since a file that is gone may have been moved.
    for path in sorted(changed, key=lambda path: (not changed[path], path)):
        if changed[path] or not run.waiting:
            run.take(path, changed[path], author if path in vouched else None)
    if changed:
        run.mirror.manifest.unfinished = Intent()  # until the entries that follow from the edits are published
    run.mirror.save()


class _Run:
    def __init__(self, space: Workspace, *, patient: bool) -> None:
        self.patient, self.waiting = patient, False
        self.space, self.mirror, self.ledger = space, Mirror(space.tree), write_log.ledger(space)
        self.plan = Planner(space.entries(), dict(self.ledger.files), by_person=True)
        self.recorded = {write.id for write in self.ledger.writes}
        self.moved: set[str] = set()
        self.unreadable = False  # a file that may be one of the missing ones, under another name

    def take(self, path: str, stamp: str, author: Author | None) -> None:
        known = self.mirror.manifest.files
        if not stamp:
            steps = self._deleted(path) if not known[path].problem else []
            self._record(steps, time.time(), author, f"{path} {known[path].stamp} deleted")
            del known[path]
            return
        try:
            if stamp == NOT_A_FILE:
                raise InvalidError("", "a link is not followed; put the file itself here", path=path)
            state = (self.mirror.top / path).stat()
            if not state.st_size and time.time() - state.st_mtime < _BEING_SAVED and not author:
                return
            text = self._read(path, state.st_size)
            if self.mirror.stamp(path) != stamp:
                return
            saved = max(state.st_mtime, state.st_ctime)
            changes = self._changes(path, text)
            adding = [step for steps in changes for step in steps if not _only_removes(step)]
            turn = witnessing.during(self.space, saved, adding) if adding and not author else None
            if turn and not turn.is_suspect and self.patient:
                self.waiting = True
                return
            for number, steps in enumerate(changes):
                self._record(steps, saved, author, f"{path} {stamp} {saved} {number}", turn)
            known[path] = Known(stamp)
        except FileNotFoundError:
            return
        except InvalidError as error:
            self.unreadable |= path not in known
            known[path] = Known(stamp, known[path].signature if path in known else "", error.summary)

    def _read(self, path: str, size: int) -> str:
        try:
            if size > _LARGEST:
                raise UnreadableError("it is larger than 1 MB")
            return cleaned(decode((self.mirror.top / path).read_bytes()))
        except (UnreadableError, PermissionError) as error:
            raise InvalidError("", getattr(error, "strerror", None) or str(error), line=1, path=path) from None

    def _changes(self, path: str, text: str) -> list[list[Step]]:
        if path == paths.INDEX:
            return self._index(text)
        if paths.is_listing(path) and listing.is_ours(text):
            return []
        if paths.is_entry(path):
            return [self._entry(path, text)]
        return [self._document(paths.writable(path), text)]

    def _index(self, text: str) -> list[list[Step]]:
        index, revisions = index_file.parse(text), self.mirror.manifest.revisions
        base = revisions.get(index.revision or next(reversed(revisions), ""))
        index_file.check(index, base or {})
        found = IndexEdits(self.plan, _KINDS, self._highlight).changes(index, base or {}, complete=base is not None)
        if piece := offered.named(self.space, deleted_handover(index, base or {})):
            found.append([Dismiss(target=piece["id"], handover=piece["ref"])])
        return found

    def _entry(self, path: str, text: str) -> list[Step]:
        entry = self.plan.named_in(path, text)
        if entry and entry.file not in (path, "") and self.mirror.stamp(entry.file):
            entry = None  # a copy, to start a new entry from
        if entry := entry or self.plan.by_file.get(path):
            self.moved.add(entry.file)
        steps = self.plan.save_as(entry, path, text, from_disk=True)
        return [] if not entry and isinstance(steps[0], Add) and self.plan.twin(steps[0]) else steps

    def _document(self, path: str, text: str) -> list[Step]:
        """Compared with the version that it was edited from, so that a stale buffer deletes nothing newer."""
        text, revision = standing.without_revision(text) if path == paths.AGENTS else (text, "")
        known = self.mirror.manifest.files.get(path)
        versions = {fingerprint(old): old for old in ("", *self.ledger.versions.get(path, ())) if old is not None}
        current = self.plan.files.get(path)
        base = versions.get(revision or (known.signature if known else ""), current)
        if text == (base or ""):
            return []
        self.plan.put(path, text)  # for its checks, with the file's own line numbers
        return self.plan.put(path, merging.applied(Put(target=path, before=base, after=text), current))

    def _deleted(self, path: str) -> list[Step]:
        """With a whole top folder gone, or a file that is made from others, nothing is meant but a fresh copy."""
        top = path.partition("/")[0]
        if top not in FOLDERS or paths.is_listing(path) or not (self.mirror.top / top).is_dir():
            return []
        return [] if path in self.moved or self.unreadable else self.plan.remove(path)

    def _record(
        self,
        steps: list[Step],
        saved: float,
        author: Author | None,
        edit: str,
        turn: witnessing.AgentTurn | None = None,
    ) -> None:
        """The write's id comes from `edit`, so a file that is read again after a crash is not journalled twice."""
        name = fingerprint(edit, length=8)
        if not steps or name in self.recorded:
            return
        held = gate.why_held(steps, self.plan.by_id) if author and not author.is_person else ""
        if not author:
            session = turn.session if turn and not all(map(_only_removes, steps)) else None
            author = Author(Authority.PERSON if session is None else Authority.AGENT, "", BY_FILE, session or "")
            held = "" if session is None else _MID_TURN
        write = write_log.new(self.space, steps, author, held=held)
        write = replace(write, id=name, saved=datetime.fromtimestamp(saved, UTC), aliases=self.plan.aliases(steps))
        if held:
            with suppress(RefusedError):
                write_log.propose(self.space, write)
        else:
            self.space.record(replace(write, time=self.plan.moment(steps, write.time)))

    def _highlight(self, name: str) -> Span | None:
        return self._highlights.get(name)

    @cached_property
    def _highlights(self) -> dict[str, Span]:
        sessions = Extractor(self.space.home).history(self.space).sessions
        return {highlight_id(one.span): one.span for digest in sessions for one in digest.highlights}


def _only_removes(step: Step) -> bool:
    if isinstance(step, Put):
        return not merging.added_lines(step)
    return isinstance(step, Retire | Dismiss) or (isinstance(step, Keep) and step.keep is False)
