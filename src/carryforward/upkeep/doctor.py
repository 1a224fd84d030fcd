"""Checks of each part that memory depends on. To add one, write a function and list it at the end."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec import Struct

from carryforward.agents import WITH_HOOKS, codex, history_of, marketplace
from carryforward.capture.ingest import NO_HUMAN_TURN
from carryforward.distill.providers.claude import ClaudePlugin
from carryforward.distill.providers.model import ModelError
from carryforward.distill.providers.settings import settings_of
from carryforward.distill.rules.extractor import Extractor
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.hook.jobs import Queue
from carryforward.hook.shapes import LastCapture
from carryforward.hook.table import Table
from carryforward.opening import open_project
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.recall import finding
from carryforward.recall.briefing import unheard_lately
from carryforward.records.session import Problem
from carryforward.store import projects, sources
from carryforward.text import count
from carryforward.transcripts.reading import source_of
from carryforward.transcripts.registry import broken_plugins
from carryforward.upkeep import installing, model_status, tree_checks, unread

_LEAST_FREE_BYTES = 100 * 2**20
_MOST_FILES = 5
_STORE_FIX = "Restore the home from a backup. Or move it aside, and `carry init` reads what the agents still have."
_FORMAT_FIX = "The agent may have changed its format. Upgrade carryforward, then run `carry ingest` to read them again."
_PASSED_OVER_FIX = "Upgrade carryforward, which may have learnt to read them. Move away any file that is no transcript."
_PLUGIN_FIX = "Start Claude Code. If this stays, it has not loaded the plug-in: see `claude plugin list`."


class Check(Struct):
    check: str
    ok: bool
    detail: str
    fix: str = ""


def examine(home: Path, project: str | None, **more: Callable[[Workspace], Iterator[Check]]) -> list[Check]:
    """A check that cannot run is itself a finding, and the others go on."""
    findings = [found for name, check in OF_THE_MACHINE.items() for found in _tried(name, partial(check, home))]
    try:
        space = open_project(project, home)
    except (CarryError, OSError) as error:
        return [*findings, Check("store", False, str(error), _STORE_FIX)]
    with closing(space):
        return findings + [
            found for name, check in (OF_THE_PROJECT | more).items() for found in _tried(name, partial(check, space))
        ]


def _tried(name: str, check: Callable[[], Iterator[Check]]) -> Iterator[Check]:
    try:
        yield from check()
    except (CarryError, OSError) as error:
        yield Check(name, False, str(error), "Mend that, and run `carry doctor` again.")


def _hooks(name: str, home: Path) -> Iterator[Check]:
    client, check = WITH_HOOKS[name], f"{name} hooks"
    if name not in installing.present():
        return
    in_settings, as_plugin = installing.in_settings(name), installing.as_plugin(name)
    if not (in_settings or as_plugin):
        if marketplace.is_enabled(name):
            return
        # Having an agent is no promise to use it, so this is a fault only where no agent has hooks.
        others = any(installing.has_hooks(other) for other in WITH_HOOKS)
        yield Check(check, others, f"not installed in {client.TITLE}", f"Run `carry install {name}`.")
    elif installing.plan_install(home, [name], plugin=as_plugin)[name]:
        detail = "out of date: some are missing, such as those for tool calls, or they name another carry or CARRY_HOME"
        yield Check(check, False, detail, f"Run `carry install {name}`.")
    elif obstacle := client.obstacle():
        yield Check(check, False, f"installed, but {client.TITLE} will not run them", obstacle)
    else:
        route = f"as a plug-in in {marketplace.copy_folder()}" if as_plugin else "in its settings"
        yield Check(check, True, f"installed {route}")


def _marketplace(name: str, home: Path) -> Iterator[Check]:
    if not marketplace.is_enabled(name):
        return
    check, has = f"{name} marketplace", f"{marketplace.PLUGIN} is installed"
    if not shutil.which("carry"):
        fix = f"Put `carry` on the PATH, or run `{name} plugin {marketplace.REMOVAL[name]} {marketplace.PLUGIN}`."
        yield Check(check, False, f"{has}, but it cannot find `carry`", fix)
    elif installing.in_settings(name):
        yield Check(check, True, f"{has}; its hooks leave the work to those in the settings")
    elif obstacle := WITH_HOOKS[name].obstacle() or (
        codex.YOUR_STEP if name == "codex" and not codex.has_trusted(marketplace.PLUGIN) else ""
    ):
        yield Check(check, False, f"{has}, but its hooks will not run", obstacle)
    else:
        yield Check(check, True, f"{has}, and is loaded in place of our copy" if installing.as_plugin(name) else has)


def _capture(home: Path) -> Iterator[Check]:
    if not installing.present():
        yield Check("hooks", True, "no agent with hooks is here", "Use `carry ingest` and `carry export --agents-md`.")
    if Path(disk.pause_file(str(home))).exists():
        yield Check("capture", False, "paused", "Run `carry resume`.")
    outcomes: dict[str, LastCapture | None] = {
        name: disk.load(disk.outcome_file(str(home), name)) for name in WITH_HOOKS
    }
    for name, outcome in outcomes.items():
        if outcome:
            when = f"{datetime.fromtimestamp(outcome['captured']):%Y-%m-%d %H:%M}" if outcome["captured"] else "never"
            detail = f"last captured {when}" + f"; the latest try failed: {outcome['error']}" * bool(outcome["error"])
            fix = _FORMAT_FIX if outcome["unread"] else "Mend that. The next session tries again."
            yield Check(f"{name} capture", not outcome["error"], detail, fix if outcome["error"] else "")
    if (after := disk.load(disk.outcome_file(str(home), disk.FOLLOW_UP))) and after["error"]:
        yield Check("after capture", False, after["error"], "Mend that. It is tried again when a session ends.")
    if not any(outcomes.values()):
        yield Check("capture", True, "no hook has captured a session yet")


def _queue(home: Path) -> Iterator[Check]:
    queue = Queue(str(home))
    if stuck := queue.stuck():
        queue.start_worker()
        fix = "A worker has just been started. If this stays, mend what the checks of capture and the store report."
        yield Check("queue", False, f"{count(len(stuck), 'job')} failed or waited too long", fix)
    else:
        yield Check("queue", True, f"{count(len(queue.files()), 'job')} waiting")


def _formats(space: Workspace) -> Iterator[Check]:
    for failure in broken_plugins():
        yield Check("readers", False, failure, "Upgrade or uninstall the package that provides it.")
    with space.database.reading() as connection:
        problems = [problem for problem in sources.troubled(connection, space.project) if Path(problem.source).exists()]
    # A session that a hook took from a database has no file of its own.
    listed = {problem.source for problem in problems}
    unheard = unheard_lately(Extractor(space.home).history(space))
    problems += [Problem(NO_HUMAN_TURN, source=source) for source in dict.fromkeys(unheard) if source not in listed]
    if not problems:
        yield Check("formats", True, "no transcript that was ingested had a problem")
        return
    faults = _signs_of_a_new_format(space, problems, unheard)
    yield Check("formats", not faults, _listed(faults or problems, "not fully read"), _FORMAT_FIX if faults else "")


def _signs_of_a_new_format(space: Workspace, problems: list[Problem], unheard: list[str]) -> list[Problem]:
    """A stray file that was once named to `ingest` is none. Nor is a session that was opened and left, or kept out."""
    history = {source_of(path.resolve()) for path in history_of(identity.folders(space.database, space.project))}
    return [
        problem
        for problem in problems
        if not problem.cause.startswith("skipped:")
        if problem.source in unheard
        or (problem.source in history and (problem.cause != NO_HUMAN_TURN or unread.hides_turns(Path(problem.source))))
    ]


def _history(space: Workspace) -> Iterator[Check]:
    if passed_over := unread.passed_over(space):
        yield Check("history", False, _listed(passed_over, "passed over"), _PASSED_OVER_FIX)
    if waiting := list(islice(unread.not_ingested(space), _MOST_FILES)):
        yield Check(
            "history", False, f"sessions that were never ingested are in {'; '.join(waiting)}", "Run `carry ingest`."
        )
    if not passed_over and not waiting:
        yield Check("history", True, "nothing of this project is passed over")


def _listed(problems: list[Problem], verdict: str) -> str:
    return f"{count(len(problems), 'file')} {verdict}: {'; '.join(map(str, problems[:_MOST_FILES]))}"


def _store(space: Workspace) -> Iterator[Check]:
    with space.database.reading() as connection:
        sqlite = connection.dialect.name == "sqlite"
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() if sqlite else "ok"
        sessions, entries = projects.sizes(connection).get(space.project.id, (0, 0))
    if verdict != "ok":
        yield Check("store", False, f"damaged: {verdict}", _STORE_FIX)
    elif shutil.disk_usage(space.home).free < _LEAST_FREE_BYTES:
        yield Check("store", False, f"the disk that holds {space.home} is nearly full", "Free some space.")
    else:
        held = f"{count(sessions, 'session')} and {count(entries, 'entry', 'entries')} in project {space.project.name}"
        yield Check("store", True, held, "" if sessions else "`carry init` reads this project's history.")
    if sessions and not Table.open(str(space.cache / disk.TABLE)):
        yield Check("cue index", False, "missing or damaged", "Run `carry rebuild`, or open a session.")
    elif sessions:
        yield Check("cue index", True, "built")


def _model(space: Workspace) -> Iterator[Check]:
    status, settings = model_status.of(space), settings_of(space.home)
    yield Check("model", True, status.summary, status.outlook)
    if not (settings.review and settings.is_relayed):
        return
    try:
        terms = ClaudePlugin(settings).terms()
    except ModelError as error:
        yield Check("plug-in", False, str(error), "Mend that, or run `carry init --ask`.")
        return
    if installing.plan_reader()["claude"]:
        yield Check("plug-in", False, "missing, or from another copy of carry", "Run `carry install claude`.")
    else:
        seen = disk.load(disk.plugin_file(str(space.home)))
        ran = f"last ran {datetime.fromtimestamp(seen):%Y-%m-%d %H:%M}" if seen else "has not run yet"
        yield Check("plug-in", True, f"{ran}; {terms.model}; paid by {terms.account}", "" if seen else _PLUGIN_FIX)


def _search_index(space: Workspace) -> Iterator[Check]:
    ok, detail = finding.index_health(space)
    yield Check("search index", ok, detail, "" if ok else f"Mend that. {space.cache} can be deleted at any time.")


def _of_tree(
    name: str, check: Callable[[Workspace], Iterator[tree_checks.Verdict]], space: Workspace
) -> Iterator[Check]:
    return (Check(name, *verdict) for verdict in check(space))


OF_THE_MACHINE: dict[str, Callable[[Path], Iterator[Check]]] = {
    **{f"{name} hooks": partial(_hooks, name) for name in WITH_HOOKS},
    **{f"{name} marketplace": partial(_marketplace, name) for name in marketplace.REMOVAL},
    "capture": _capture,
    "queue": _queue,
}
OF_THE_PROJECT: dict[str, Callable[[Workspace], Iterator[Check]]] = {
    "formats": _formats,
    "history": _history,
    "store": _store,
    "model": _model,
    "search index": _search_index,
    "tree": partial(_of_tree, "tree", tree_checks.files),
    "writes": partial(_of_tree, "writes", tree_checks.writes),
}
