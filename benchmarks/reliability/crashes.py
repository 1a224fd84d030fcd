"""Interrupts commands at seeded steps: python -m benchmarks.reliability.crashes [--points N] [--disk FOLDER]

By default with SIGKILL. With --disk, which names an empty file system of 16 MB or so, by filling that up; with
--no-writes, by making every write fail. Exits with 1 if a store was harmed. It forks, so it does not run on Windows.
"""

import argparse
import gc
import os
import pkgutil
import random
import re
import shutil
import signal
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from importlib import import_module
from io import StringIO
from pathlib import Path

from benchmarks.reliability import faults, scenes, state
from carryforward import capture, edits, forget, review, tending, tree, upkeep
from carryforward.cli import commands
from carryforward.cli.app import run

_NAMES = re.compile(r"/projects/.*/|\d+")


class Trial:
    """One scene. The home is put back before each run, under the same path and with the same times."""

    def __init__(self, name: str, scratch: Path, home: Path) -> None:
        self.name, self.home, self.start = name, home, scratch / f"{name}-start"
        shutil.rmtree(home, ignore_errors=True)
        self.command = scenes.SCENES[name](home, scratch / name)
        shutil.copytree(home, self.start)
        before = state.standing(home)
        self._reset()
        self.steps = faults.carry(self.command).steps
        self.wanted = state.of(home)
        self.acknowledged = before & state.standing(home)

    def points(self, count: int, chance: random.Random) -> list[int]:
        """Every kind of step gets its turn, or most would fall among the tree's many files."""
        turns, seen = {}, Counter()
        for at in chance.sample(range(len(self.steps)), len(self.steps)):
            kind = _NAMES.sub("", self.steps[at])
            kind += self.steps[at - 1][:20] if kind == "COMMIT" else ""
            turns[at] = seen[kind]
            seen[kind] += 1
        return sorted(sorted(turns, key=turns.get)[:count])

    def harm(self, fault: Callable[[], None], at: int, ballast: Path) -> Iterator[str]:
        self._reset()
        ending = faults.carry(self.command, fault, at)
        ballast.unlink(missing_ok=True)
        if fault is faults.kill and ending.status != -signal.SIGKILL:
            yield "the step was not reached"
        if fault is not faults.kill and (ending.status not in (0, 1) or "This is a bug" in ending.output):
            yield f"no clear message: {ending.output}"
        if "Traceback" in ending.output:
            yield f"a traceback: {ending.output}"
        yield from self._at_once()
        if ending.status and (again := faults.carry(self.command)).status and "holds those words" not in again.output:
            yield f"the second run failed: {again.output}"
        found, wanted = Counter(state.of(self.home)), Counter(self.wanted)
        yield from (f"missing: {line}" for line in wanted - found)
        yield from (f"extra: {line}" for line in found - wanted)
        for path in self.home.rglob("*") if self.name == "forget" else ():
            if path.is_file() and scenes.FORGOTTEN.encode() in path.read_bytes():
                yield f"the forgotten words are in {path}"

    def _at_once(self) -> Iterator[str]:
        copy = self.start.with_name("struck")
        shutil.rmtree(copy, ignore_errors=True)
        shutil.copytree(self.home, copy)
        yield from (f"lost before the second run: {line}" for line in self.acknowledged - state.standing(copy))

    def _reset(self) -> None:
        shutil.rmtree(self.home)
        shutil.copytree(self.start, self.home)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", choices=scenes.SCENES, nargs="+", default=list(scenes.SCENES))
    parser.add_argument("--disk", type=Path)
    parser.add_argument("--no-writes", action="store_true")
    options, harmed = parser.parse_args(), 0
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        home, ballast = (options.disk or scratch) / "home", (options.disk or scratch) / "ballast"
        fault = faults.forbid_writing if options.no_writes else faults.kill
        fault = partial(faults.fill, ballast) if options.disk else fault
        os.environ.clear()
        os.environ.update(scenes.environment(scratch, home))
        _warm_up()
        left = options.points
        for number, name in enumerate(reversed(options.only)):
            trial, chance = Trial(name, scratch, home), random.Random(f"{name} {options.seed}")
            share = min(left // (len(options.only) - number), len(trial.steps))
            points, failures = trial.points(share, chance), 0
            for at in points:
                try:
                    harm = list(trial.harm(fault, at, ballast))
                except RuntimeError as error:
                    harm = [str(error)]
                if harm:
                    print(f"{name}, step {at} ({trial.steps[at]}):", *(line[:400] for line in harm[:4]), sep="\n    ")
                    failures += 1
            print(f"{name}: {share - failures} of {share} points unharmed, out of {len(trial.steps)} steps")
            left, harmed = left - share, harmed + failures
    return int(harmed > 0)


def _warm_up() -> None:
    """So that no fork pays for imports or for compiling patterns."""
    import_module("ruamel.yaml")
    for package in (capture, edits, forget, review, tending, tree, upkeep, commands):
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            import_module(module.name)
    with redirect_stdout(StringIO()):
        run(["demo"])
    gc.freeze()


if __name__ == "__main__":
    sys.exit(main())
