"""What ingest costs: python -m benchmarks.speed [--megabytes 100 1000] [--data FOLDER...] [--project NAME]

Every figure is of a whole `carry` process with its workers. Exits with 1 if one is over its limit. Linux only.
"""

import argparse
import json
import os
import sys
import tempfile
import time
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

import msgspec
from cramjam import zstd

from benchmarks.speed import history, process
from benchmarks.speed.formats import ClaudeCode
from benchmarks.speed.history import MB
from benchmarks.speed.material import Material

CARRY = [sys.executable, "-c", "from carryforward.cli import main; main()"]
RATE, MEMORY, STORE = "first ingest, MB per CPU second", "peak memory, MB", "store ÷ input, %"
CPU, PASS = "first ingest, CPU seconds", "a pass with nothing new, CPU seconds"
LEAST, MOST = {RATE: 20}, {MEMORY: 400, STORE: 22, PASS: 1}
MOST_GROWTH = 1.2  # of the time for a megabyte, and for one more turn or session
MOST_FOR_HELP = 8  # times `python -c pass`
REPEATS = 3  # of what is quick; the least counts


class Machine:
    """A user with an empty home."""

    def __init__(self, scratch, project=None):
        self.scratch, self.home, self.project = scratch, scratch / "home", ["--project", project] if project else []
        (scratch / "work").mkdir()
        self.env = {"HOME": str(scratch), "CARRY_HOME": str(self.home), "PATH": os.defpath}
        self.env["PYTHONPATH"] = os.pathsep.join(sys.path)

    def run(self, *command):
        return process.run(command, self.scratch / "work", self.env)

    def ingest(self, paths, outcome):
        cost = self.run(*CARRY, "ingest", "--json", *paths, *self.project)
        report = json.loads(cost.printed)
        if not report[outcome] or (outcome == "unchanged" and report["added"] + report["updated"]):
            sys.exit(f"Expected {outcome} transcripts, so the time means nothing: {report}")
        return cost


def files(folders):
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def size(folders):
    return sum(path.stat().st_size for path in files(folders))


def limit(folders):
    """CPU seconds just to read the files, parse those that are JSON Lines, and compress them."""
    began = time.process_time()
    for path in files(folders):
        data = path.read_bytes()
        for line in data.split(b"\n") if path.suffix == ".jsonl" else ():
            with suppress(msgspec.DecodeError):
                msgspec.json.decode(line)
        zstd.compress(data, 3)
    return time.process_time() - began


def first_ingest(machine, folders):
    megabytes, cost = size(folders) / MB, machine.ingest(folders, "added")
    return {
        "input, MB": megabytes,
        CPU: cost.cpu,
        RATE: megabytes / cost.cpu,
        "just read, parse and compress, MB per CPU second": megabytes / limit(folders),
        "cores kept busy": cost.cpu / cost.wall,
        MEMORY: cost.memory,
        STORE: 100 * size([machine.home]) / MB / megabytes,
        PASS: min(machine.ingest(folders, "unchanged").cpu for _ in range(REPEATS)),
    }


def one_more(machine, project):
    """A session of five turns, and then one more turn of it."""
    material, sessions, turns = Material(project), [], []
    material.chance.seed(f"later in {project}")
    for number in range(REPEATS):
        log = ClaudeCode(material, history.folder_of(project), history.FIRST_DAY + timedelta(days=900 + number))
        path = machine.scratch / f"{log.id}.jsonl"
        for count, costs, outcome in ((5, sessions, "added"), (1, turns, "updated")):
            for _ in range(count):
                history.turn(log)
            with path.open("ab") as file:
                file.write(log.take())
            costs.append(machine.ingest([path], outcome).cpu)
    return {
        f"one more session in {project}, CPU seconds": min(sessions),
        f"one more turn in {project}, CPU seconds": min(turns),
    }


def measure(options, megabytes):
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch), options.project)
        if options.data:
            return first_ingest(machine, [folder.resolve() for folder in options.data])
        history.write(top := Path(scratch, "history"), megabytes)
        return first_ingest(machine, [top]) | one_more(machine, history.FIRST) | one_more(machine, history.LASTING)


def help_ratio():
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch))
        pairs = [(machine.run(*CARRY, "--help").cpu, machine.run(sys.executable, "-c", "pass").cpu) for _ in range(20)]
    helped, bare = map(min, zip(*pairs, strict=True))
    return helped / bare


def misses(columns):
    first, last = columns[0], columns[-1]
    yield from (name for name, least in LEAST.items() if last[name] < least)
    yield from (name for name, most in MOST.items() if last[name] > most)
    if first[RATE] > MOST_GROWTH * last[RATE]:
        yield "growth of the first ingest"
    yield from (name for name in last if name.startswith("one more") and last[name] > MOST_GROWTH * first[name])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[100, 1000], help="the made-up histories' sizes")
    parser.add_argument("--data", type=Path, nargs="+", help="folders of transcripts to take instead")
    parser.add_argument("--project", help="put everything into this one project")
    options = parser.parse_args()
    columns = []
    for megabytes in [0] if options.data else options.megabytes:
        columns.append(measure(options, megabytes))
        print(*(f"{name:52} {value:9.2f}\n" for name, value in columns[-1].items()), sep="", flush=True)
    print(f"{'carry --help, times python -c pass':52} {(ratio := help_ratio()):9.2f}")
    missed = [*misses(columns), *["carry --help"] * (ratio > MOST_FOR_HELP)]
    sys.exit(f"Over the limit: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
