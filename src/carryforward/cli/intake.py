"""Ingests with a progress bar, and tells the person how it went."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from carryforward import agents
from carryforward.capture.filing import Mine
from carryforward.capture.ingest import ingest
from carryforward.cli.authority import require_person
from carryforward.cli.output import say, warn
from carryforward.cli.progress import progress_bar
from carryforward.entries.imported import is_imported
from carryforward.extras import shell_word
from carryforward.project import identity, withheld
from carryforward.project.workspace import Workspace
from carryforward.records.session import Problem
from carryforward.store.rows import IngestReport
from carryforward.text import count, one_line
from carryforward.upkeep import unread

NOTHING_INGESTED, SOME_PROBLEMS = 1, 3  # 2 is a mistake in the command itself
_MOST_FILES, _MOST_A_FILE, _MOST_PROJECTS = 10, 3, 10


def take_in(space: Workspace, paths: Sequence[Path] = (), *, mine: bool = False, idle: bool = False) -> IngestReport:
    """With no paths, the files in which agents keep this project's sessions. With `idle`, as for `ingest`."""
    if mine:
        require_person("vouch for a transcript")
    with nullcontext() if idle else progress_bar("Reading", "Choosing", at_once=True) as progress:
        if paths:
            return ingest(space, paths, progress, mine=Mine.EVERYTHING if mine else Mine.NOTHING, idle=idle)
        clones = identity.clones(space.database, space.project, agents.worked_in())
        paths = agents.history_of([*identity.folders(space.database, space.project), *clones])
        # They include the sessions of any repository inside this one, which are not this project's.
        vouched = Mine.HEADLESS if mine else Mine.NOTHING
        report = ingest(replace(space, named=False), paths, progress, mine=vouched, idle=idle)
    report.problems += unread.passed_over(space)
    return report


def status(space: Workspace, report: IngestReport, paths: Sequence[Path]) -> int:
    """The exit status. It says why nothing was ingested, where the report does not."""
    if report.added + report.updated + report.unchanged:
        return SOME_PROBLEMS if report.problems else 0
    if not report.problems and not report.notices:
        warn("No file is there." if paths else f"No agent has a session of project {space.project.name}. Name a PATH.")
    return NOTHING_INGESTED


def tell(space: Workspace, report: IngestReport) -> None:
    _list(report.problems, "red")
    _list(report.notices, "yellow")
    tell_of_memories(space)
    counts = {"new": report.added, "updated": report.updated, "unchanged": report.unchanged}
    if total := sum(counts.values()):
        detail = ", ".join(f"{number:,} {word}" for word, number in counts.items() if number)
        say(f"Ingested {count(total, 'transcript')}: {detail}.")
    else:
        say("Nothing was ingested.")
        return
    if report.problems:
        files = len({problem.source for problem in report.problems})
        say(f"{count(len(report.problems), 'problem')} in {count(files, 'file')}. The rest was read.")
    for number, origin in ((report.others, "came with the repository"), (report.headless, "ran headless")):
        if number:
            say(f"{count(number, 'session')} {origin}: searchable, but not taken as your words.")
    if report.others or report.headless:
        say("If you wrote the prompts: ", ("carry ingest --mine PATH", "cyan"))
    if withheld.requests(space):
        say("A request to forget is waiting, and its words are withheld: ", ("carry review", "cyan"))
    _tell_of_other_projects(space.project.name, report.projects)


def tell_of_memories(space: Workspace) -> bool:
    """Whether there are any."""
    if lines := sum(entry.is_open and is_imported(entry) for entry in space.entries()):
        say(f"Holding {count(lines, 'line')} of your agents' own memories, as their words and not as yours.")
    return bool(lines)


def _list(problems: Sequence[Problem], style: str) -> None:
    by_file = defaultdict(list)
    for problem in problems:
        by_file[problem.source].append(problem)
    shown = [problem for found in list(by_file.values())[:_MOST_FILES] for problem in found[:_MOST_A_FILE]]
    for problem in shown:
        warn((one_line(str(problem)), style))
    if hidden := len(problems) - len(shown):
        warn(f"... and {hidden:,} more; `carry ingest --json` lists all.")


def _tell_of_other_projects(ours: str, filed: dict[str, int]) -> None:
    others = sorted((name for name in filed if name != ours), key=lambda name: (-filed[name], name))
    if not others:
        return
    say(f"\nA transcript is filed by the folder that it was recorded in. These are not in this project ({ours}):")
    for name in others[:_MOST_PROJECTS]:
        say("  ", (one_line(name), "bold"), f": {count(filed[name], 'transcript')}")
    if others[_MOST_PROJECTS:]:
        say(f"  ... and {len(others) - _MOST_PROJECTS:,} more; `carry projects` lists all.")
    other = shell_word(one_line(others[0]))
    say("To see one:       ", (f"carry brief --project {other}", "cyan"))
    say("To bring it here: ", (f"carry projects merge {other} {shell_word(ours)}", "cyan"))
