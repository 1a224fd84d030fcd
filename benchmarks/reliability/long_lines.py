"""Times the whole product on one very long line: python -m benchmarks.reliability.long_lines [--megabytes N]

Each filler goes through each door at a tenth of the size and at the full size. Exits with 1 if ten times the text
takes over twenty times the CPU time, and more than two seconds.
"""

import argparse
import os
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.reliability import doors
from carryforward import Memory
from tests.transcripts import others

FILLERS = ("a", " x", "<a ", "token=", "Never use tabs, 1.5, ")


def as_turns(memory: Memory, text: str) -> None:
    doors.ingest(memory, Path("sessions"), [doors.with_tools(text)])
    memory.search("pnpm"), memory.note("pnpm")


def as_markdown(memory: Memory, text: str) -> None:
    samples = others.samples(text, "Done.")
    doors.ingest(memory, Path("sessions"), [samples[name] for name in ("specstory", "terminal")] + [text])


def seconds(door, text: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        with Memory(home="home") as memory:
            doors.ingest(memory, Path("first"), [doors.with_tools("it is fast")])
            start = time.process_time()
            door(memory, text)
            return time.process_time() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--megabytes", type=float, default=10)
    size, slow = int(parser.parse_args().megabytes * 1e6), 0
    os.environ.clear()
    for door in (as_turns, as_markdown, doors.ask, doors.edit):
        for filler in FILLERS:
            tenth, whole = (seconds(door, filler * (length // len(filler))) for length in (size // 10, size))
            slow += whole > max(20 * tenth, 2)
            print(f"{door.__name__:12} {filler!r:24} {tenth:6.2f} s {whole:6.2f} s")
    return int(slow > 0)


if __name__ == "__main__":
    sys.exit(main())
