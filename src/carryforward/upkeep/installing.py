"""Puts our hooks and MCP server in the agents' settings, or in Claude Code as a plug-in, and takes them out again."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from carryforward.agents import WITH_HOOKS, claude, marketplace
from carryforward.agents.launcher import Launcher
from carryforward.agents.settings import SettingsFile
from carryforward.distill.providers.settings import settings_of
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.store import location
from carryforward.store.files import write_whole

_NEW_FOLDER: list[list[str]] = []  # in the receipt, where a file has its skeleton

Plan = dict[str, list[SettingsFile]]  # the files that would change, by client


def present() -> list[str]:
    """The agents that this machine has."""
    return [name for name, client in WITH_HOOKS.items() if client.home().is_dir() or shutil.which(name)]


def in_settings(name: str) -> bool:
    return WITH_HOOKS[name].plan(None)[0].changed


def as_plugin(name: str) -> bool:
    return name == "claude" and marketplace.has_copy()


def installed(name: str) -> bool:
    """By any route."""
    return in_settings(name) or as_plugin(name) or marketplace.is_enabled(name)


def has_hooks(name: str) -> bool:
    """Not where its settings cannot be read, which `carry doctor` reports."""
    try:
        return installed(name)
    except (CarryError, OSError):
        return False


def is_current(home: Path, name: str) -> bool:
    """Whether it has all the hooks of this version. The marketplace's plug-in is the agent's to update."""
    try:
        plugin = as_plugin(name)
        if not (plugin or in_settings(name)):
            return marketplace.is_enabled(name)
        return not plan_install(home, [name], plugin=plugin)[name]
    except (CarryError, OSError):
        return False


def plan_install(home: Path, names: Sequence[str], *, plugin: bool) -> Plan:
    """Claude Code gets one route, and loses the other. It has the reader only where that is the way to the model."""
    settings, launcher = settings_of(home), Launcher.here()
    plan = _plan(names, launcher)
    if "claude" not in plan:
        return plan
    if plugin:
        plan["claude"] = _changed(marketplace.copy(launcher)) + _left(home, claude.plan(None))
    else:
        plan["claude"] += _left(home, marketplace.copy(None))
    if settings.review and settings.is_relayed:
        plan["claude"] += _changed(claude.reader(launcher))
    return plan


def plan_reader() -> Plan:
    return {"claude": _changed(claude.reader(Launcher.here()))}


def remove_reader(home: Path) -> None:
    if files := _left(home, claude.reader(None)):
        uninstall(home, {"claude": files})


def plan_uninstall(home: Path, names: Sequence[str]) -> Plan:
    plan = _plan(names, None)
    if "claude" in plan:
        plan["claude"] += marketplace.copy(None) + claude.reader(None)
    return {name: _left(home, files) for name, files in plan.items()}


def install(home: Path, plan: Plan) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    kept = [file for file in _files(plan) if not file.is_left]
    fresh = {str(file.path): file.skeleton() for file in kept}
    fresh |= {str(folder): _NEW_FOLDER for folder in _folders(plan) if not folder.exists()}
    write_whole(_receipt(home), json.dumps(fresh | _skeletons(home)))
    for file in kept:
        file.save()
    uninstall(home, {name: [file for file in files if file.is_left] for name, files in plan.items()})


def name_the_database(home: Path) -> None:
    """The hooks are to use the one that this shell uses, though they may not get its variables."""
    if url := location.url(home):
        location.remember(home, url)


def uninstall(home: Path, plan: Plan) -> None:
    skeletons = _skeletons(home)
    for file in _files(plan):
        file.save()
    for folder in _folders(plan):
        if skeletons.get(str(folder)) == _NEW_FOLDER:
            with suppress(OSError):
                folder.rmdir()  # which fails unless we have left it empty
    if skeletons:
        done = {str(file.path) for file in _files(plan)} | {str(one) for one in _folders(plan) if not one.exists()}
        write_whole(_receipt(home), json.dumps({path: kept for path, kept in skeletons.items() if path not in done}))


def _plan(names: Sequence[str], launcher: Launcher | None) -> Plan:
    if unknown := [name for name in names if name not in WITH_HOOKS]:
        raise CarryError(
            f"There are no hooks for {unknown[0]}, only for {', '.join(WITH_HOOKS)}. "
            "Other agents can read the brief from `carry export --agents-md`."
        )
    return {name: _changed(WITH_HOOKS[name].plan(launcher)) for name in names}


def _changed(files: list[SettingsFile]) -> list[SettingsFile]:
    return [file for file in files if file.changed]


def _left(home: Path, files: list[SettingsFile]) -> list[SettingsFile]:
    """Those that we go out of, with nothing left behind."""
    skeletons, files = _skeletons(home), _changed(files)
    for file in files:
        file.tidy(skeletons.get(str(file.path), []))
    return files


def _folders(plan: Plan) -> list[Path]:
    """All that hold the files, the deepest first."""
    return sorted({folder for file in _files(plan) for folder in file.path.parents}, reverse=True)


def _files(plan: Plan) -> list[SettingsFile]:
    return [file for files in plan.values() for file in files]


def _receipt(home: Path) -> Path:
    """It says what each file and folder had before our first install. It holds no setting, since settings hold keys."""
    return Path(disk.receipt_file(str(home)))


def _skeletons(home: Path) -> dict[str, list[list[str]]]:
    return disk.load(str(_receipt(home))) or {}
