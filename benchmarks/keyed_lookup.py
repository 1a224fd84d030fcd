"""What folding the steps at write time costs, against the tokens that a reader would spend without it.

python -m benchmarks.keyed_lookup [SESSIONS...]

The history is made up: each session states three of 40 settings, and one statement in four changes the value.
"""

import json
import random
import sys
import tempfile
import time
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean
from unittest.mock import patch

from carryforward import Memory
from carryforward.entries.entry import Entry
from carryforward.project import folded
from carryforward.recall.brief import line
from carryforward.text import tokens

PARTS = ["billing", "search", "upload", "export", "login", "mail", "report", "queue", "image", "audit"]
SETTINGS = [f"{part} {what}" for part in PARTS for what in ("timeout", "port", "limit", "quota")]
A_SESSION, CHANGES = 3, 0.25
START = datetime(2024, 1, 1, tzinfo=UTC)


def history(folder: Path, sessions: int) -> tuple[list[Path], dict[str, int]]:
    chance, values, files = random.Random(1), {}, []
    for number in range(sessions):
        turns = []
        for setting in chance.sample(SETTINGS, A_SESSION):
            if setting not in values or chance.random() < CHANGES:
                values[setting] = chance.randrange(10, 9000)
            said = f"Our {setting} is now {values[setting]}."
            turns.append({"role": "user", "content": said, "timestamp": (START + timedelta(hours=number)).isoformat()})
        files.append(folder / f"{number:04}.jsonl")
        files[-1].write_text("".join(json.dumps(turn) + "\n" for turn in turns), encoding="utf-8")
    return files, values


def last_ingest(memory: Memory, file: Path) -> tuple[float, float]:
    """CPU seconds for the fold, and for the ingest that they are part of."""
    spent, fold = [], folded.fold

    def timed(*arguments):
        began = time.process_time()
        drafts = fold(*arguments)
        spent.append(time.process_time() - began)
        return drafts

    with patch.object(folded, "fold", timed):
        began = time.process_time()
        memory.ingest([file])
        return sum(spent), time.process_time() - began


def cost(entries: list[Entry]) -> int:
    return sum(tokens(line(entry)) for entry in entries)


def row(sessions: int) -> list[str]:
    with tempfile.TemporaryDirectory() as scratch, Memory("bench", Path(scratch, "home")) as memory:
        files, values = history(Path(scratch), sessions)
        memory.ingest(files[:-1])
        folding, ingesting = last_ingest(memory, files[-1])
        entries = memory.entries()
    versions = defaultdict(list)
    for entry in entries:
        versions[entry.key].append(entry)
    current = [entry for entry in entries if entry.status == "active"]
    if {entry.key: entry.value for entry in current} != {name.replace(" ", "."): str(n) for name, n in values.items()}:
        sys.exit(f"After {sessions} sessions, the active entries are not the last values said.")
    return [
        f"{sessions:,}",
        f"{folding / ingesting:.1%}",
        f"{cost(current) / len(current):.0f}",
        f"{mean(map(cost, versions.values())):.0f}",
        f"{cost(entries):,}",
    ]


if __name__ == "__main__":
    print("Sessions | The fold, as a share of an ingest | Tokens: current version | Every version | Everything")
    for size in map(int, sys.argv[1:] or (10, 100, 1000)):
        print(" | ".join(row(size)), flush=True)
