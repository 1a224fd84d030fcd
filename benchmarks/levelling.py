"""Do active entries level off? Generated sessions keep restating and replacing the 40 facts of levelling.toml.

python benchmarks/levelling.py [SESSIONS] [SEED] [--second] [--list]
"""

import json
import random
import re
import sys
import tempfile
import tomllib
from datetime import UTC, datetime, timedelta
from pathlib import Path

from carryforward import Memory
from carryforward.review import approval
from carryforward.tending import tending

WORDINGS = tomllib.loads(
    Path(__file__).with_name(f"levelling{'_second' * ('--second' in sys.argv)}.toml").read_text(encoding="utf-8")
)
FACTS: dict[str, list[str]] = WORDINGS["facts"]
SAID_A_SESSION, REPLACED, EVERY = 3, 0.25, 50


def sentence(dice: random.Random, subject: str, truth: dict[str, str]) -> str:
    old = truth.get(subject)
    form = "states" if old is None else "replaces" if dice.random() < REPLACED else "restates"
    if form != "restates":
        truth[subject] = dice.choice([value for value in FACTS[subject] if value != old])
    return dice.choice(WORDINGS[form]).format(s=subject, v=truth[subject], o=old)


def session(folder: Path, number: int, turns: list[str]) -> Path:
    start = datetime(2025, 1, 1, 9, tzinfo=UTC) + timedelta(days=number)
    messages = [message for turn in turns for message in (("user", turn), ("assistant", "Understood."))]
    lines = (
        json.dumps({"role": role, "content": text, "timestamp": (start + timedelta(minutes=minute)).isoformat()})
        for minute, (role, text) in enumerate(messages)
    )
    (path := folder / f"{number:04}.jsonl").write_text("\n".join(lines), encoding="utf-8")
    return path


def report(label: str, memory: Memory, truth: dict[str, str]) -> None:
    """A count near 40 means little if the entries are the wrong ones, so those are counted too."""
    entries = memory.entries()
    active = [entry.text for entry in entries if entry.status == "active"]
    about = {subject: [text for text in active if subject.lower() in text.lower()] for subject in truth}

    def says(text: str, value: str) -> bool:
        return bool(
            re.search(
                rf"(?<![\w-])(?<!from )(?<!not )(?<!of )(?<!longer )(?<!Scrap ){re.escape(value)}(?![\w-])", text, re.I
            )
        )

    held = sum(any(says(text, truth[subject]) for text in texts) for subject, texts in about.items())
    stale = sum(not says(text, truth[subject]) for subject, texts in about.items() for text in texts)
    conflicts = sum(entry.status == "proposed" for entry in entries)
    print(f"{label:>14} {len(active):7} {held:14} {stale:6} {conflicts:10}", flush=True)


def main(sessions: int = 300, seed: int = 0) -> None:
    dice, truth, batch = random.Random(seed), {}, []
    print("      sessions  active  facts current  stale  conflicts")
    with tempfile.TemporaryDirectory() as scratch, Memory("shop", Path(scratch, "home")) as memory:
        for number in range(1, sessions + 1):
            turns = [sentence(dice, subject, truth) for subject in dice.sample(sorted(FACTS), SAID_A_SESSION)]
            turns.insert(dice.randrange(len(turns)), dice.choice(WORDINGS["errands"]).format(f=f"src/m{number}.py"))
            batch.append(session(Path(scratch), number, turns))
            if number % EVERY == 0 or number == sessions:
                memory.ingest(batch)
                batch = []
                report(str(number), memory, truth)
        if "--list" in sys.argv:
            print(*sorted(f"{one.key} | {one.text}" for one in memory.entries() if one.status == "active"), sep="\n")
        space = memory._space
        while proposed := tending.tend(space).proposed:
            approval.approve(space, proposed)
        report("tend, approved", memory, truth)


if __name__ == "__main__":
    main(*(int(word) for word in sys.argv[1:] if word.isdigit()))
