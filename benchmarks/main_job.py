"""Checks the main job on real histories: python benchmarks/main_job.py DATA [--only NAME]

DATA has one folder of transcripts for each project. Each is copied and ingested by the `carry` command, twice. The
copy is deleted, and every quote is looked for in what `carry show REF` prints. Then the files go into a second home
one at a time, last first. Exits with 1 if an ingest fails, a quote is not found, or an INDEX.md differs.
"""

import argparse
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from typing import NamedTuple

from carryforward.cli.app import run
from carryforward.text import one_line

PROJECT = ["--project", "series"]


class Result(NamedTuple):
    status: int
    transcripts: int
    quotes: int
    found: int
    same_twice: bool
    same_reversed: bool

    @property
    def passed(self) -> bool:
        return self.transcripts > 0 and self.found == self.quotes and self.same_twice and self.same_reversed


def carry(*arguments: str) -> str:
    """What a command prints. In this process, since starting one for each quote would take most of the time."""
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        run([*arguments, *PROJECT])
    return printed.getvalue()


def index() -> bytes:
    return Path(carry("path").strip(), "INDEX.md").read_bytes()


def quotes_found() -> tuple[int, int]:
    by_ref = defaultdict(set)
    for entry in json.loads(carry("list", "--all", "--json")):
        for span in entry["provenance"]:
            by_ref[span["ref"]].add(span["quote"])
    found = 0
    for ref, quotes in by_ref.items():
        shown = one_line(carry("show", ref))  # a quote may join the lines of a sentence
        missing = [quote for quote in quotes if one_line(quote) not in shown]
        found += len(quotes) - len(missing)
        for quote in missing:
            print(f"  not at {ref}: {quote[:200]!r}", file=sys.stderr)
    return sum(map(len, by_ref.values())), found


def check(series: Path, scratch: Path) -> Result:
    copy = shutil.copytree(series, scratch / "transcripts")
    command = [sys.executable, "-m", "carryforward", "ingest", str(copy), "--json", *PROJECT]
    os.environ["CARRY_HOME"] = str(scratch / "forward")
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 3):
        print(done.stderr, end="", file=sys.stderr)
        return Result(done.returncode, 0, 0, 0, False, False)
    first = index()
    for path in copy.rglob("*"):
        os.utime(path)  # or the second run would not even open them
    subprocess.run(command, capture_output=True)
    same_twice = index() == first
    shutil.rmtree(copy)
    quotes, found = quotes_found()

    os.environ["CARRY_HOME"] = str(scratch / "backward")
    for path in sorted((path for path in series.rglob("*") if path.is_file()), reverse=True):
        carry("ingest", str(path))
    return Result(done.returncode, json.loads(done.stdout)["added"], quotes, found, same_twice, index() == first)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", default="", help="a part of a folder's name")
    options = parser.parse_args()
    for name in [name for name in os.environ if name.startswith("CARRY_")]:
        del os.environ[name]
    results = []
    print(" " * 40, *(f"{field:>13}" for field in Result._fields))
    for series in sorted(path for path in options.data.iterdir() if path.is_dir() and options.only in path.name):
        with tempfile.TemporaryDirectory() as scratch:
            results.append(check(series, Path(scratch)))
        print(f"{series.name:40}", *(f"{value!s:>13}" for value in results[-1]), flush=True)
    passed, transcripts = sum(result.passed for result in results), sum(result.transcripts for result in results)
    found, quotes = sum(result.found for result in results), sum(result.quotes for result in results)
    print(f"{passed} of {len(results)} series pass: {transcripts:,} transcripts, {found:,} of {quotes:,} quotes found")
    return 0 if quotes and passed == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
