"""What search costs, in room and in CPU time: python benchmarks/search.py FOLDER...

The transcripts under the folders become one project. Exits with 1 if `carry search` is over its limit. POSIX only.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from carryforward import Memory
from carryforward.recall.index import indexing

LIMIT = 12  # times `python -c pass`
QUERIES = ["flaky test", "why does the build fail in CI but pass on my machine", "src/index.ts"]
TASK = "The tests pass locally and fail in CI since we upgraded the dependencies. Find out why, and update the docs."
LAUNCHER = "from carryforward.cli import main; main()"


def size(*paths: Path) -> int:
    return sum(file.stat().st_size for path in paths for file in [path, *path.rglob("*")] if file.is_file())


def cpu(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def process_cpu(*arguments: str, given: str = "") -> float:
    """The median of five runs."""
    times = []
    for _ in range(5):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([sys.executable, *arguments], input=given.encode(), check=True, capture_output=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return statistics.median(times)


def index(memory: Memory) -> float:
    return cpu(lambda: indexing.with_index(memory._space, lambda _: None))


def one_more(memory: Memory, path: Path) -> float:
    """To index a session of 50 turns."""
    turns = [{"role": "user", "content": f"Look at step {number} of {path.stem}, please."} for number in range(50)]
    path.write_text("".join(json.dumps(turn) + "\n" for turn in turns), encoding="utf-8")
    memory.ingest([path])
    return index(memory)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    folders = [folder.resolve() for folder in parser.parse_args().folders]
    given = size(*folders)
    with tempfile.TemporaryDirectory() as scratch:
        home, work = Path(scratch, "home"), Path(scratch, "work")
        work.mkdir()
        os.environ["CARRY_HOME"] = str(home)
        os.chdir(work)
        with Memory() as here, Memory(here._space.project.name) as memory:
            one_more(memory, work / "first.jsonl")
            alone = one_more(memory, work / "second.jsonl")
            memory.ingest(folders)
            shutil.rmtree(indexing.folder(memory._space))  # the ingest has built it
            indexed = index(memory)
            beside = one_more(memory, work / "third.jsonl")
            held = size(indexing.folder(memory._space))
        print(f"{given / 1e6:.0f} MB. The index is {held / given:.1%} of that, the whole home {size(home) / given:.1%}")
        print(f"Building the index anew: {given / 1e6 / indexed:.1f} MB a CPU second")
        print(f"Indexing one more session: {alone * 1000:.0f} ms at first, {beside * 1000:.0f} ms after all this")
        bare = process_cpu("-c", "pass")
        ratios = [process_cpu("-c", LAUNCHER, "search", query) / bare for query in QUERIES]
        for query, ratio in zip(QUERIES, ratios, strict=True):
            print(f"carry search {query!r}: {ratio:.1f} times bare Python ({bare * 1000:.0f} ms)")
        writer = ["-m", "carryforward.background.first_note", str(home), str(work), "7600"]
        print(f"The first prompt's note: {process_cpu(*writer, given=json.dumps(TASK)) * 1000:.0f} ms")
        os.chdir(Path(scratch).parent)
    sys.exit(max(ratios) > LIMIT)


if __name__ == "__main__":
    main()
