"""From the journal's copies of the agents' memories to entries.

They are folded apart from the project's, so none can replace, reinforce or dispute one of those.
"""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from carryforward.claims import classifying
from carryforward.distill.memories.outdated import Rulings
from carryforward.distill.rules import triggers
from carryforward.distill.rules.held import Instructions
from carryforward.entries import signing
from carryforward.entries.digest import Form, Statement
from carryforward.entries.draft import Drafts
from carryforward.entries.entry import Author, Entry, Span
from carryforward.entries.fold import take
from carryforward.entries.imported import ref_of
from carryforward.entries.steps import Add, Replace, Retire, Signed, spelled_out
from carryforward.kinds import Authority, Status, Tier
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.store.records import Journal, MemoryFile
from carryforward.text import MARK, fingerprint, shorten, squash
from carryforward.text.terms import terms

_CARRY_VALUE = 2.0
_FEWEST_TERMS = 2
_OUR_REF = re.compile(r"\bsessions/[\w.-]+#L\d|\blog/[0-9a-f]{4,}\)|\bmemory/(?:claude|codex|gemini)/")


class Line(Struct):
    text: str
    file: MemoryFile  # as it was when the line came
    gone: datetime | None = None
    is_recent: bool = True  # it is there, or the file's last change took it out

    @property
    def id(self) -> str:
        """By its words alone, so that the person's word on it follows it to any file."""
        return fingerprint("memory", squash(self.text))

    @property
    def author(self) -> Author:
        return Author(Authority.AGENT, door=f"{self.file.client} memory")


def lines_of(journal: Journal) -> list[Line]:
    """All that the files have held. Those that are there now come first."""
    files: dict[str, dict[str, Line]] = {}
    for file in journal.of(MemoryFile):
        held, present = files.setdefault(file.path, {}), set(file.lines)
        for line in held.values():
            if line.text not in present:
                line.gone, line.is_recent = line.gone or file.time, not line.gone
        held |= {text: Line(text, file) for text in file.lines if text not in held or held[text].gone}
    found = (line for held in files.values() for line in held.values() if MARK not in line.text + line.file.path)
    return sorted(found, key=lambda line: bool(line.gone))


def entries(space: Workspace, others: Sequence[Entry]) -> list[Entry]:
    """`others` are the project's entries."""
    if space.database.shared or space.database.access or not (lines := lines_of(space.journal(MemoryFile))):
        return []
    written = signing.signed(write_log.ledger(space).effects)
    edits, drafts, rulings = list(_edits(written)), Drafts(), Rulings(others)
    edited = {one.step.target for one in edits}
    held = Instructions({one.id: one.text for one in others if one.status is Status.ACTIVE and _is_served(one)})
    endings = []
    for line in lines:
        # An agent also saves what we gave it.
        if line.id in drafts or (line.id not in edited and (not _is_news(line) or held.saying(line.text))):
            continue
        take(drafts, [_added(line)])
        if line.gone:
            endings.append(_ended(line, "the agent took it out of its memory", line.gone))
        elif overruled := rulings.against(line.text):
            reason = f'you said "{shorten(overruled.by.text, 100)}"' if overruled.by else "you retired it"
            endings.append(_ended(line, reason, overruled.since or line.file.time))
    take(drafts, [*(one for one in edits if one.step.target in drafts), *endings])
    take(drafts, triggers.derived(drafts))
    return drafts.entries()


def _is_served(entry: Entry) -> bool:
    return entry.tier is not Tier.SCRATCH and entry.authority is not Authority.HEARSAY


def _is_news(line: Line) -> bool:
    """One that has just gone stays as an entry that has ended, so that a session which was given it is told."""
    return line.is_recent and len(terms(line.text)) >= _FEWEST_TERMS and not _OUR_REF.search(line.text)


def _edits(written: Sequence[Signed]) -> Iterator[Signed]:
    """What takes a line's place is in the other fold, so here the line only ends."""
    for signed in written:
        for step in spelled_out(signed.step):
            if isinstance(step, Replace):
                yield replace(signed, step=Retire(target=step.target, reason="it was replaced"))
            elif not isinstance(step, Add):
                yield signed


def _added(line: Line) -> Signed:
    # Claude Code ends a finding with what to do about it. That would make all of it an order, which no cue gives.
    text = line.text.partition(" How to apply:")[0]
    name, ref, kind = line.id, ref_of(line.file), classifying.kind_of(text)
    said = Statement(
        id=name,
        event=name,
        session=ref,
        position=0,
        span=Span(ref, line.file.path, line.text, line.file.written),
        text=text,
        form=Form.REPORT,
        kind=kind,
        authority=Authority.AGENT,
        lasting=1.0,
    )
    step = Add(target=name, text=text, kind=kind)
    return Signed(step=step, author=line.author, time=line.file.written, ref=ref, statement=said, worth=_CARRY_VALUE)


def _ended(line: Line, reason: str, time: datetime) -> Signed:
    """In the agent's name, so that the gate spares a line which the person has pinned."""
    return Signed(step=Retire(target=line.id, reason=reason), author=line.author, time=time, ref=ref_of(line.file))
