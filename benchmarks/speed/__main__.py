"""What ingest costs: python -m benchmarks.speed [--megabytes 100 1000] [--data FOLDER...] [--project NAME]

Every figure is of a whole `carry` process. The ratios to `json.loads` need data that is all JSON
Lines. Exits with 1 if one is over its limit. Linux only.
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from benchmarks.speed import history
from benchmarks.speed.history import MB
from benchmarks.speed.machine import CARRY, Machine
from carryforward.recall.index import reader

INGEST, READY = "ingest with its index, times json.loads", "until the first search has answered, times json.loads"
FIRST, MEMORY = "the first search, times a later one", "peak memory, MB"
STORE, HELP = "store ÷ input, %", "carry --help, times python -c pass"
MOST = {INGEST: 6, READY: 9, FIRST: 1.5, MEMORY: 300, STORE: 22, HELP: 8}


def files(folders):
    return [path for folder in folders for path in folder.rglob("*") if path.is_file()]


def size(folders):
    return sum(path.stat().st_size for path in files(folders))


def parsing(folders):
    """CPU seconds for `json.loads` on each line."""
    began = time.process_time()
    for path in files(folders):
        with path.open("rb") as lines:
            for line in lines:
                with suppress(ValueError):
                    json.loads(line)
    return time.process_time() - began


def measure(options, megabytes):
    with tempfile.TemporaryDirectory() as scratch:
        machine = Machine(Path(scratch), options.project)
        folders = [folder.resolve() for folder in options.data or [Path(scratch, "history")]]
        if not options.data:
            history.write(folders[0], megabytes)
        cost, total = machine.ingest(folders, "added"), size(folders)
        project = [
            "--project",
            options.project or max(json.loads(cost.printed)["projects"].items(), key=lambda one: one[1])[0],
        ]
        first, *later = (machine.run(*CARRY, "search", "--json", *project, "failing test") for _ in range(4))
        if not json.loads(first.printed):
            sys.exit("The search found nothing, so its time means nothing.")
        index = size(machine.home.glob(f"cache/*/{reader.FOLDER}"))
        figures = {
            "input, MB": total / MB,
            "MB per CPU second, until the first search has answered": total / MB / (cost.cpu + first.cpu),
            FIRST: first.cpu / statistics.median(one.cpu for one in later),
            MEMORY: cost.memory,
            STORE: 100 * (size([machine.home]) - index) / total,
            "index ÷ input, %": 100 * index / total,
            HELP: min(machine.run(*CARRY, "--help").cpu for _ in range(5)) / machine.bare(),
        }
        if all(path.suffix == ".jsonl" for path in files(folders)):
            bare = parsing(folders)
            figures |= {INGEST: cost.cpu / bare, READY: (cost.cpu + first.cpu) / bare}
        return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, nargs="+", default=[100, 1000], help="the made-up histories' sizes")
    parser.add_argument("--data", type=Path, nargs="+", help="folders of transcripts to take instead")
    parser.add_argument("--project", help="put everything into this one project")
    options, missed = parser.parse_args(), set()
    for megabytes in [0] if options.data else options.megabytes:
        figures = measure(options, megabytes)
        print(*(f"{name:56} {value:9.2f}\n" for name, value in figures.items()), sep="", flush=True)
        missed |= {name for name, most in MOST.items() if figures.get(name, 0) > most}
    sys.exit(f"Over the limit: {'; '.join(sorted(missed))}" if missed else 0)


if __name__ == "__main__":
    main()
