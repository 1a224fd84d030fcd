"""What `carry forget` costs beside an ingest: python -m benchmarks.speed.forgetting [--megabytes 85] [--data FOLDER...]

Two homes of one project each: ordinary sessions alone, and one large log among them. Every figure is of a whole
`carry` process with its workers, on a copy of the home. Exits with 1 if one is over its limit. Linux only.
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import history
from benchmarks.speed.formats import ClaudeCode
from benchmarks.speed.history import MB
from benchmarks.speed.machine import CARRY, Machine
from benchmarks.speed.material import Material

PROJECT = "shop"
MOST_TIME, MOST_MEMORY = 1.0, 300  # times the CPU time of the ingest; MB
LARGE_LOG = 60  # MB, or 70% of a smaller history
# What is forgotten. The words are said once in a megabyte, so no chunk of their log is without them.
WORDS = {"small": "12 Larch Lane", "large": "Quillon Marsh"}
RULES = {
    "small": "From now on, always deploy the storefront from the release branch.",
    "large": "From now on, always sign the invoices with the blue key.",
}


def write_log(top, name, size):
    """Gives the session's id."""
    log = ClaudeCode(Material(name), history.folder_of(PROJECT), history.FIRST_DAY)
    log.prompt(RULES[name])
    with (top / f"{log.id}.jsonl").open("wb") as file:
        while (start := file.tell()) < size:
            log.prompt(f"Send the parcel to {WORDS[name]} and print the label.")
            while file.tell() < min(size, start + MB):
                history.turn(log)
                file.write(log.take())
    return log.id


def write_others(top, megabytes, folders):
    if not folders:
        history.write(top, megabytes)
    written = 0
    for number, path in enumerate(sorted(path for folder in folders for path in folder.rglob("*") if path.is_file())):
        if written < megabytes * MB:
            (top / str(number)).mkdir()
            written += Path(shutil.copy(path, top / str(number))).stat().st_size


def prepared(scratch, megabytes, large, folders):
    """A machine with the history in its home, what that cost, and the arguments of each thing to forget."""
    machine, top = Machine(scratch, PROJECT), scratch / "history"
    top.mkdir()
    write_others(top, megabytes - large, folders)
    sessions = {name: write_log(top, name, size) for name, size in (("small", MB / 5), ("large", large * MB)) if size}
    ingest = machine.ingest([top], "added")
    machine.run(*CARRY, "search", "parcel", *machine.project)  # so that there is an index to erase
    entries = json.loads(machine.run(*CARRY, "list", "--json", *machine.project).printed)
    trials = {}
    for name, session in sessions.items():
        [entry] = (one["id"] for one in entries if one["provenance"][0]["quote"] == RULES[name])
        trials[f"words of a {name} log"] = [WORDS[name]]
        trials[f"an entry of a {name} log"] = [entry]
        trials[f"a {name} session"] = ["--session", session]
    return machine, ingest, trials


def forget(machine, arguments):
    kept = shutil.copytree(machine.home, machine.scratch / "kept")
    cost = machine.run(*CARRY, "forget", *arguments, "--yes", "--json", *machine.project)
    if not json.loads(cost.printed)["erased"]:
        sys.exit(f"Not erased, so the time means nothing: {cost.printed}")
    shutil.rmtree(machine.home)
    kept.rename(machine.home)
    return cost


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=int, default=85, help="of transcripts in each home")
    parser.add_argument("--data", type=Path, nargs="+", default=[], help="folders to take the ordinary sessions from")
    options, missed = parser.parse_args(), []
    for shape, large in (("ordinary", 0), ("with a large log", min(LARGE_LOG, 0.7 * options.megabytes))):
        with tempfile.TemporaryDirectory() as scratch:
            machine, ingest, trials = prepared(Path(scratch), options.megabytes, large, options.data)
            print(f"{shape + ': ingest':28} {ingest.cpu:6.2f} CPU seconds {1:5.2f}x {ingest.memory:4.0f} MB")
            for name, arguments in trials.items():
                cost = forget(machine, arguments)
                ratio = cost.cpu / ingest.cpu
                print(f"  {name:26} {cost.cpu:6.2f} CPU seconds {ratio:5.2f}x {cost.memory:4.0f} MB", flush=True)
                if ratio > MOST_TIME or cost.memory > MOST_MEMORY:
                    missed.append(f"{name} ({shape})")
    sys.exit(f"Over the limit: {'; '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
