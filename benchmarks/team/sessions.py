"""Small made-up sessions, each with a mark by which it can be counted."""

import json
import random
from datetime import UTC, datetime, timedelta

THINGS = """invoice avatar sitemap webhook password thumbnail calendar coupon checkout refund ledger cart catalog
shipment locale timezone export upload session token queue cache report dashboard audit tenant quota banner""".split()  # noqa: SIM905
PARTS = ["parser", "handler", "migration", "test", "form", "job", "client", "schema"]
FAULTS = ["times out", "returns a 500", "drops the last row", "is slow", "leaks a connection", "fails on empty input"]
RULES = [
    "From now on, always validate the {0} before the {1} runs, because bad rows reached production.",
    "Never cache the {0} in the {1}, because it changes between requests.",
    "We decided to keep the {0} {1} separate from billing, since they deploy on different days.",
]
FIRST_DAY = datetime(2026, 1, 1, tzinfo=UTC)


def session(mark, hour):
    """A body for the ingest route. One session in four states a rule."""
    chance, lines = random.Random(mark), []

    def add(**message):
        time = FIRST_DAY + timedelta(hours=hour, minutes=len(lines))
        lines.append(json.dumps(message | {"timestamp": time.isoformat()}) + "\n")

    for turn in range(2):
        thing, part, fault = chance.choice(THINGS), chance.choice(PARTS), chance.choice(FAULTS)
        rule = chance.choice(RULES).format(thing, part) if chance.random() < 1 / 8 else ""
        add(role="user", content=f"Fix the {thing} {part}, it {fault}. {rule}")
        call = {"id": str(turn), "name": "bash", "arguments": {"command": f"pytest tests/test_{thing}.py"}}
        add(role="assistant", content="", tool_calls=[call])
        add(role="tool", tool_call_id=str(turn), content=f"1 failed: {thing}_{part} {fault} (run {mark})")
        add(role="assistant", content=f"I changed src/{thing}/{part}.py, and the tests pass now.")
    return {"name": f"{mark}.jsonl", "text": "".join(lines)}


def query(chance):
    return f"why the {chance.choice(THINGS)} {chance.choice(PARTS)} {chance.choice(FAULTS)}"
