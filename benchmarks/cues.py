"""Sends prompts that have nothing to do with a project through the prompt hook, and counts those that get anything.

Each series is ingested whole first. A pointer to a past task counts like a cue. Also times the whole note on a first
prompt, as a process. Exits with 1 if a project answers more than 1 in 30 of the everyday prompts.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import chdir
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from carryforward import Memory
from carryforward.hook import dialects, events
from training.corpus import load_scorer

PROMPTS = {
    kind: Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    for kind, name in (("everyday", "unrelated_prompts.txt"), ("technical", "unrelated_technical_prompts.txt"))
}


def payload(event: str, session: str, prompt: str = "") -> dict[str, object]:
    return {"hook_event_name": event, "session_id": session, "cwd": str(Path.cwd()), "prompt": prompt}


def answered(home: str, prompts: list[str], kind: str) -> list[str]:
    """Each prompt opens a session of its own, so that none is spared because an earlier one took its entry."""
    found = []
    for number, prompt in enumerate(prompts):
        if not events.respond("claude", payload(dialects.START, f"{kind}{number}"), home):
            sys.exit("The session got no brief, so its silence would mean nothing.")
        if events.respond("claude", payload(dialects.PROMPT, f"{kind}{number}", prompt), home):
            found.append(prompt)
    return found


def note_seconds(home: str, task: str) -> float | None:
    """None where the hook gave no note."""
    env = os.environ | {"CARRY_HOME": home, "CARRY_HOOKS_NOTE": "whole"}
    given, began = json.dumps(payload(dialects.PROMPT, "noted", task)).encode(), time.perf_counter()
    command = [sys.executable, "-m", "carryforward", "hook", "claude"]
    done = subprocess.run(command, input=given, env=env, capture_output=True, check=True)
    return time.perf_counter() - began if b"added a note" in done.stdout else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("folds", type=Path, help="the folder that `python -m training.cues` wrote to")
    parser.add_argument("--only", default="", help="only series whose name holds this text")
    args = parser.parse_args()
    scorer, folds = load_scorer(args.scorer), args.folds.resolve()
    total: Counter[str] = Counter()
    worst, notes = 0, []
    for labels in sorted(args.data.resolve().glob(f"series/*{args.only}*/labels.json")):
        name = labels.parent.name
        os.environ["CARRY_SCORING_WEIGHTS"] = str(folds / f"{name}.json")
        os.environ["CARRY_HOOKS_WEIGHTS"] = str(folds / "cues" / f"{name}.json")
        with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as folder, chdir(folder):
            task = json.loads(labels.read_text(encoding="utf-8"))["needs"][-1]["prompt"]
            with Memory(home=scratch) as here, Memory(Path(folder).name, scratch) as named:
                named.ingest(scorer.unpacked(labels.with_name("sessions.tar.xz")))
                here.search(task)  # builds the index, as the worker does
            found = {kind: answered(scratch, prompts, kind) for kind, prompts in PROMPTS.items()}
            notes.append(note_seconds(scratch, task))
        total.update({kind: len(prompts) for kind, prompts in found.items()})
        worst = max(worst, len(found["everyday"]))
        print(f"  {name:36} {found}", flush=True)
    if not notes:
        sys.exit(f"No labelled series under {args.data}")
    for kind, prompts in PROMPTS.items():
        print(f"{kind}: {total[kind]} of {len(prompts) * len(notes)} prompts got something")
    given = [seconds for seconds in notes if seconds]
    print(f"whole note: {len(given)} of {len(notes)} given, median {statistics.median(given or [0]):.2f} s")
    sys.exit(worst > 1)


if __name__ == "__main__":
    main()
