"""Does a later statement retire an earlier one when it should, and only then?

python -m benchmarks.rewordings [FILE] [-v]
"""

import json
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from carryforward import Memory
from carryforward.kinds import Kind, Status

PAIRS = Path(__file__).with_suffix(".txt")


def pairs(path: Path) -> Iterator[tuple[str, str, str]]:
    expected = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            expected = line.strip("[]")
        elif " | " in line and not line.startswith("#"):
            first, later = line.split(" | ")
            yield expected, first, later


def outcome(home: Path, name: str, first: str, later: str) -> str:
    chats = [home / f"{name}-{number}.jsonl" for number in (1, 2)]
    for chat, words in zip(chats, (first, later), strict=True):
        chat.write_text(json.dumps({"role": "user", "content": words}) + "\n", encoding="utf-8")
    # A home each, since what is said of the person would follow them from pair to pair.
    with Memory(project=name, home=home / name) as memory:
        memory.ingest(chats)
        entries = [entry for entry in memory.entries() if entry.kind is not Kind.REJECTED]
    earlier = [entry for entry in entries if any(span.source == str(chats[0]) for span in entry.provenance)]
    if not earlier:
        return "never stored"
    if any(entry.status is Status.SUPERSEDED for entry in earlier):
        return "replaced"
    return "sent to review" if any(entry.conflicts_with for entry in earlier) else "kept"


def main(arguments: list[str]) -> None:
    files = [Path(argument) for argument in arguments if argument != "-v"] or [PAIRS]
    results: dict[str, Counter[str]] = {"replaced": Counter(), "kept": Counter()}
    with tempfile.TemporaryDirectory() as scratch:
        for number, (expected, first, later) in enumerate(pairs(files[0])):
            found = outcome(Path(scratch).resolve(), f"pair{number}", first, later)
            results[expected][found] += 1
            if "-v" in arguments and found != expected:
                print(f"  {expected}, but {found}: {first} | {later}")
    for expected, found in results.items():
        print(f"should be {expected} ({found.total()}):", ", ".join(f"{n} {name}" for name, n in found.most_common()))


if __name__ == "__main__":
    main(sys.argv[1:])
