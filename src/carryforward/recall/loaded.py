"""What each agent loads by itself: it is not given that again, and is told where that is out of date."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from carryforward import agents, repository, watchlist
from carryforward.agents import memories
from carryforward.agents.places import text_in
from carryforward.distill.memories import folding, watching
from carryforward.distill.memories.outdated import Overruled, Rulings, is_still_true
from carryforward.distill.rules.held import Instructions
from carryforward.entries.entry import Entry
from carryforward.entries.imported import is_imported
from carryforward.entries.steps import Add, Amend
from carryforward.hook import disk
from carryforward.kinds import Status, Tier
from carryforward.project import withheld, write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import brief, exported, standing
from carryforward.recall.brief import Loaded
from carryforward.store.records import InstructionFiles, MemoryFile
from carryforward.text import one_line, shorten

OUTDATED = "## Out of date in what you load by yourself"
_OUTDATED_TOKENS, _QUOTED = 300, 160


def stamps(space: Workspace) -> dict[str, str]:
    """Of the files on this machine that `by_agent` and the import of memories read."""
    if not (folders := watching.working_folders(space)):
        return {}
    paths = [top / name for top in _checkouts(folders) for name in (*repository.INSTRUCTION_FILES, repository.RULES)]
    paths += [Path(name) for agent in agents.WITH_HOOKS.values() for name in agent.loads({}) if _is_personal(name)]
    paths += [source.path for source in sorted(memories.sources(folders), key=lambda one: not one.is_sent)]
    return {str(path): disk.stamp(watchlist.file(path)) for path in paths}


def by_agent(space: Workspace, entries: Sequence[Entry]) -> dict[str, Loaded]:
    journal, folders = space.journal(InstructionFiles, MemoryFile), watching.working_folders(space)
    observed = journal.latest(InstructionFiles)
    files = observed.files if observed else {}
    found = {name: Loaded(agent.loads(files)) for name, agent in agents.WITH_HOOKS.items()}
    if not folders:
        return found
    given = [entry for entry in entries if entry.status is Status.ACTIVE and entry.tier is not Tier.SCRATCH]
    blocks, sources = [repository.exported_blocks(top) for top in _checkouts(folders)], memories.sources(folders)
    own: dict[str, list[folding.Line]] = defaultdict(list)
    for line in folding.lines_of(journal):
        own[line.file.client] += [] if line.gone else [line]
    rulings, is_withheld = Rulings(entries) if own or any(blocks) else None, withheld.withheld(space)
    past = _past_lines(space, entries, rulings) if rulings and blocks[0] else {}
    for name, loaded in found.items():
        texts = {file: text_in(Path(file)) if _is_personal(file) else files.get(file, "") for file in loaded.files}
        said = Instructions(texts | {str(one.path): memories.sent(one) for one in sources if one.client == name})
        # The person pins or rewords a line to have it given.
        loaded.ids = {one.id for one in given if not one.kept and "text" not in one.by_hand and said.saying(one.text)}

        remembered = Instructions({line.id: line.text for line in own[name]})
        loaded.ids |= {line.id for line in own[name]}
        loaded.ids |= {one.id for one in given if is_imported(one) and remembered.saying(one.text)}

        # One table serves every worktree, and one that lacks the block must not go without.
        each = [{line for file in loaded.files for line in exported.lines_in(block.get(file, ""))} for block in blocks]
        loaded.lines = set.intersection(*each)
        loaded.ids |= {one.id for one in entries if exported.line(one.text) in loaded.lines}

        if rulings:
            stale = [*_in_blocks(blocks[0], loaded.files, past), *_in_memory(own[name], rulings)]
            lines = standing.fitting([one for one in dict.fromkeys(stale) if not is_withheld(one)], _OUTDATED_TOKENS)
            loaded.outdated = "\n".join([OUTDATED, *lines]) if lines else ""
    return found


def _in_blocks(blocks: dict[str, str], files: Sequence[str], past: Mapping[str, Overruled]) -> Iterator[str]:
    for file in files:
        yield from (_correction(file, past[line]) for line in exported.lines_in(blocks.get(file, "")) if line in past)


def _past_lines(space: Workspace, entries: Sequence[Entry], rulings: Rulings) -> dict[str, Overruled]:
    """As they would be exported. Only our own entries' very words: a teammate may have exported the rest."""
    ledger = write_log.ledger(space)
    undone = (step for write in ledger.writes if write.id in ledger.undone for step in write.steps)
    found = [Overruled(step.text, None, None) for step in undone if isinstance(step, Add | Amend) and step.text]
    for one in entries:
        now = one if one.is_open else rulings.successor(one)
        found += [Overruled(text, now, None) for text in one.edited_from.values()]
        if one.valid_to and not one.is_open and not is_still_true(one):
            found.append(Overruled(one.text, now, one.valid_to))
    active = {exported.line(one.text) for one in entries if one.status is Status.ACTIVE}
    return {line: one for one in found if (line := exported.line(one.words)) not in active}


def _in_memory(lines: Sequence[folding.Line], rulings: Rulings) -> Iterator[str]:
    """Not what the agent wrote after the person's word: it may have heard something that we have not."""
    for line in lines:
        found = rulings.against(line.text)
        if found and found.since and line.file.written and found.since > line.file.written:
            yield _correction(f"Your memory file {line.file.path}", found)


def _correction(place: str, found: Overruled) -> str:
    text = f'- {one_line(place)} says "{shorten(found.words, _QUOTED)}" That no longer holds.'
    if not found.by:
        return text
    return f"{text} Instead: {shorten(brief.line(found.by).removeprefix('- '), 2 * _QUOTED)}"


def _checkouts(folders: Sequence[Path]) -> list[Path]:
    return [folders[0], *(folder for folder in folders[1:] if repository.holder(folder) == folder)]


def _is_personal(name: str) -> bool:
    """The person's file for all projects. It is never journalled, since the journal may go to a team."""
    return Path(name).is_absolute()
