"""Records the entries, briefs, cues and notes for each series, and lists what differs between two records.

Record before a change that should alter nothing, and again after it. Only the public API is used, so any version can
be recorded.
"""

import argparse
import json
import tarfile
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec

from carryforward import Memory

TASKS = ("Fix the failing test in the build", "Cut a release and update the changelog", "Why is the page so slow?")
_SHOWN = 3  # examples of each difference


def record(series: Path, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for archive in sorted(series.glob("*/sessions.tar.xz")):
        # Under the same name each time, since entries name their source.
        sessions = Path(tempfile.gettempdir(), "carry-net", archive.parent.name)
        if not sessions.exists():
            with tarfile.open(archive) as tar:
                tar.extractall(sessions, filter="data")
        with tempfile.TemporaryDirectory() as home, Memory("net", home) as memory:
            memory.ingest([sessions])
            (out / f"{archive.parent.name}.json").write_bytes(msgspec.json.encode(_state(memory)))


def _state(memory: Memory) -> dict[str, Any]:
    reads = {"brief": memory.brief().text}
    for task in TASKS:
        reads |= {f"cue: {task}": memory.cue(task).text, f"note: {task}": memory.note(task).text}
    return {"entries": {entry.id: entry for entry in memory.entries()}, "reads": reads}


def differences(before: dict[str, Any], after: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each as what differs, and how. A field that only one of the versions has is none."""
    old, new = before["entries"], after["entries"]
    yield from (("entry gone", f"{name} {old[name]['text']}") for name in sorted(old.keys() - new.keys()))
    yield from (("entry new", f"{name} {new[name]['text']}") for name in sorted(new.keys() - old.keys()))
    for name in sorted(old.keys() & new.keys()):
        for field in sorted(old[name].keys() & new[name].keys()):
            if old[name][field] != new[name][field]:
                yield field, f"{name} {old[name][field]!r:.300} -> {new[name][field]!r:.300}"
    for read, text in before["reads"].items():
        if changed := sorted(set(text.splitlines()) ^ set(after["reads"][read].splitlines())):
            yield read.partition(":")[0], f"{changed!r:.600}"


def compare(before: Path, after: Path) -> bool:
    found, entries = Counter[str](), 0
    for path in sorted(before.glob("*.json")):
        old, new = (json.loads((folder / path.name).read_bytes()) for folder in (before, after))
        entries += len(old["entries"])
        for what, how in differences(old, new):
            found[what] += 1
            if found[what] <= _SHOWN:
                print(f"{path.stem}: {what}: {how}")
    print(f"{entries} entries; differences: {dict(found) or 'none'}")
    return entries > 0 and not found


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["record", "compare"])
    parser.add_argument("first", type=Path, help="the folder of series; or the earlier record")
    parser.add_argument("second", type=Path, help="where to put the record; or the later one")
    args = parser.parse_args()
    if args.action == "record":
        record(args.first, args.second)
    else:
        raise SystemExit(not compare(args.first, args.second))
