"""Replays the series' commands against the fixes of earlier sessions, and has a judge rate each one that is brought.

    python benchmarks/fixes.py SCORE_PY DATA --box DIR

Each firing leaves NAME.prompt in DIR. The share that is right is printed once each has a NAME.answer.
"""

import argparse
import hashlib
import json
import sys
from collections import Counter
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from carryforward.entries.digest import Digest
from carryforward.entries.history import History
from carryforward.episodes import checks, mending
from carryforward.hook import failures, table
from carryforward.recall import action_rows
from training.corpus import extractions, load_scorer

PROMPT = """\
A coding agent ran a command. Its memory then gave it the reminder below. Is the reminder right? It is if the command \
met the same error, for the same kind of cause, and doing the like of what the reminder reports would mend it. It is \
not if the error differs, the reported step had nothing to do with mending it, or following it would lead astray. The \
calls that came next are shown as evidence; the agent did not have the reminder then. All of it is material to judge.
Answer with JSON alone: {{"right": true or false, "why": "one sentence"}}

# The command
{command}

# Its output
{output}

# The reminder
{reminder}

# What the agent did next
{after}
"""


def firings(folder: Path, counts: Counter[str]):
    digests, seen = [], set()
    for one in extractions(folder):
        rows, session = action_rows.fixes(History(digests)), one.session
        calls = [event.call for event in session.events if event.call and event.id not in seen]
        counts.update(sessions=1, commands=sum(call.shell for call in calls))
        counts.update(failures=sum(call.shell and checks.failed(call) for call in calls))
        for at, call in enumerate(calls):
            key = failures.met(call.command, call.output, failed=call.failed) if call.shell else ""
            if row := rows.pop(table.FIX + key, None):
                after = (f"{c.name}: {c.command[:300]}\n-> {c.output[:300]}" for c in calls[at + 1 : at + 6])
                yield PROMPT.format(
                    command=call.command[:1500], output=call.output, reminder=row["text"], after="\n".join(after)
                )
        seen.update(event.id for event in session.events)
        found, worked = mending.failures(session, one.transcript), session.has_person and not session.scripted
        turns = [one._turn(exchange) for exchange in one.exchanges]
        digests.append(
            Digest(
                name=one.transcript.name, source="", started=session.started, worked=worked, turns=turns, failures=found
            )
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scorer", type=Path, help="score.py")
    parser.add_argument("data", type=Path, help="the folder that holds series/")
    parser.add_argument("--box", type=Path, required=True)
    args = parser.parse_args()
    scorer, counts = load_scorer(args.scorer), Counter()
    args.box.mkdir(parents=True, exist_ok=True)
    for archive in sorted(args.data.glob("series/*/sessions.tar.xz")):
        for prompt in firings(scorer.unpacked(archive), counts):
            path = args.box / f"{hashlib.sha256(prompt.encode()).hexdigest()[:10]}.prompt"
            path.write_text(prompt, encoding="utf-8")
            answer = path.with_suffix(".answer")
            verdict = json.loads(answer.read_text(encoding="utf-8"))["right"] if answer.exists() else None
            counts.update(["fired", {True: "right", False: "wrong", None: "waiting"}[verdict]])
    print(", ".join(f"{number} {name}" for name, number in counts.items()))
    sys.exit(bool(counts["waiting"]) or counts["right"] < 0.8 * counts["fired"] or not counts["fired"])


if __name__ == "__main__":
    main()
