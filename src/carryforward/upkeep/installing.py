"""Puts our hooks and MCP server in the agents' settings, and takes them out again."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from carryforward.agents import WITH_HOOKS
from carryforward.agents.launcher import Launcher
from carryforward.agents.settings import SettingsFile
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.store import location
from carryforward.store.files import write_whole

_NEW_FOLDER: list[list[str]] = []  # in the receipt, where a file has its skeleton
_OLD_FOLDER: list[list[str]] = [[]]

Plan = dict[str, list[SettingsFile]]  # the files that would change, by client


def present() -> list[str]:
    """The agents that this machine has."""
    return [name for name, client in WITH_HOOKS.items() if client.home().is_dir() or shutil.which(name)]


def installed(name: str) -> bool:
    return WITH_HOOKS[name].plan(None)[0].changed


def plan_install(names: Sequence[str]) -> Plan:
    return _plan(names, Launcher.here())


def plan_uninstall(home: Path, names: Sequence[str]) -> Plan:
    plan, skeletons = _plan(names, None), _skeletons(home)
    for file in _files(plan):
        file.tidy(skeletons.get(str(file.path), []))
    return plan


def install(home: Path, plan: Plan) -> None:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    fresh = {str(file.path): file.skeleton() for file in _files(plan)}
    fresh |= {str(file.path.parent): _OLD_FOLDER if file.path.parent.exists() else _NEW_FOLDER for file in _files(plan)}
    write_whole(_receipt(home), json.dumps(fresh | _skeletons(home)))
    for file in _files(plan):
        file.save()


def name_the_database(home: Path) -> None:
    """The hooks are to use the one that this shell uses, though they may not get its variables."""
    if url := location.url(home):
        location.remember(home, url)


def uninstall(home: Path, plan: Plan) -> None:
    skeletons = _skeletons(home)
    for file in _files(plan):
        file.save()
        if skeletons.get(str(file.path.parent)) == _NEW_FOLDER:
            with suppress(OSError):
                file.path.parent.rmdir()  # which fails unless we have left it empty
    if skeletons:
        done = {str(path) for file in _files(plan) for path in (file.path, file.path.parent)}
        write_whole(_receipt(home), json.dumps({path: kept for path, kept in skeletons.items() if path not in done}))


def _plan(names: Sequence[str], launcher: Launcher | None) -> Plan:
    if unknown := [name for name in names if name not in WITH_HOOKS]:
        raise CarryError(
            f"There are no hooks for {unknown[0]}, only for {', '.join(WITH_HOOKS)}. "
            "Other agents can read the brief from `carry export --agents-md`."
        )
    return {name: [file for file in WITH_HOOKS[name].plan(launcher) if file.changed] for name in names}


def _files(plan: Plan) -> list[SettingsFile]:
    return [file for files in plan.values() for file in files]


def _receipt(home: Path) -> Path:
    """It says what each file and folder had before our first install. It holds no setting, since settings hold keys."""
    return Path(disk.live(str(home), "installed.json"))


def _skeletons(home: Path) -> dict[str, list[list[str]]]:
    return disk.load(str(_receipt(home))) or {}
