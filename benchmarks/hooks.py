"""Times the hooks as whole processes against `python -c pass`: python benchmarks/hooks.py [--entries N]

Run it with the interpreter that the package is installed for. The entries are made up, with words drawn by Zipf's law
so that the common ones have long lists in the index. Exits with 1 if a hook is over its limit.
"""

import argparse
import itertools
import json
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

from carryforward.agents.launcher import Launcher
from carryforward.distill.rules.triggers import topic_words
from carryforward.entries.entry import Entry, Guard, Span
from carryforward.entries.history import History
from carryforward.kinds import Authority, Kind, Tier
from carryforward.opening import open_project
from carryforward.project import recording
from carryforward.publishing import publish

LIMITS = {"start": 2.5, "prompt of 25 words": 4.0, "prompt of 2,000 words": 4.0}
# Tool calls at which there is nothing to say. The last has a guard's words in a string, so it needs the parser.
QUIET = {
    "before a command": (2.0, "PreToolUse", "Bash", {"command": "git status && pnpm test src/app.test.ts 2>&1"}),
    "before an edit": (2.0, "PreToolUse", "Edit", {"file_path": "src/app.ts"}),
    "after a command": (2.0, "PostToolUse", "Bash", {"command": "pnpm test"}),
    "after a new error": (2.0, "PostToolUseFailure", "Bash", {"command": "pnpm test"}),
    "before a mention": (4.0, "PreToolUse", "Bash", {"command": "echo 'npm install'"}),
}
ERROR = "Exit code 1\nTypeError: rows.map is not a function"
CHANCE = random.Random(1)
WORDS = ["".join(CHANCE.choices("bcdfghklmnprtaou", k=6)) for _ in range(20_000)]
ZIPF = list(itertools.accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))
Cost = tuple[float, float]  # seconds on the clock, and of the processor


def words(number: int) -> str:
    return " ".join(CHANCE.choices(WORDS, cum_weights=ZIPF, k=number))


def store(home: Path, folder: Path, number: int) -> list[Entry]:
    entries = [
        Entry(
            id=f"{index:010x}",
            kind=CHANCE.choice(list(Kind)),
            text=(text := words(20)),
            provenance=(Span(f"sessions/2026-01-01-00000000#L{index + 1}", "chat.jsonl", text),),
            authority=Authority.PERSON,
            file=f"knowledge/project/topic-{index % 12}/kind-{index % 7}/entry-{index}.md",
            bring_when=tuple(topic_words(text)),
            files=(f"src/part-{index % 500}/file-{index}.ts",),
            guard=Guard((f"gen{index}/",), ("npm", "git push main")) if index < 10 else Guard(),
            tier=Tier.LONG_TERM,
            salience=1,
            carry_value=CHANCE.uniform(1, 5),
        )
        for index in range(number)
    ]
    with closing(open_project(home=home, folder=folder)) as space:
        with space.database.writing() as connection:
            recording.commit(connection, space.project, entries)
        publish(space, History([]))
    return entries


def children_cpu() -> float:
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def timed(command: list[str], payload: dict[str, str], env: dict[str, str]) -> tuple[Cost, bytes]:
    began, used = time.perf_counter(), children_cpu()
    done = subprocess.run(command, input=json.dumps(payload).encode(), capture_output=True, env=env, check=True)
    return (time.perf_counter() - began, children_cpu() - used), done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--runs", type=int, default=60)
    options = parser.parse_args()
    limits = LIMITS | {name: call[0] for name, call in QUIET.items()}
    times: dict[str, list[Cost]] = {name: [] for name in ("python -c pass", *limits)}
    with tempfile.TemporaryDirectory() as scratch:
        home, folder = Path(scratch, "home"), Path(scratch, "shop")
        folder.mkdir()
        entries = store(home, folder, options.entries)
        env = {"HOME": scratch, "CARRY_HOME": str(home), "PATH": os.defpath}
        hook = [*Launcher.here().words, "hook", "claude"]
        for run in range(options.runs):
            session = {"session_id": f"s{run}", "cwd": str(folder), "transcript_path": str(Path(scratch, "none"))}
            prompt = session | {"hook_event_name": "UserPromptSubmit"}
            payloads = [
                session | {"hook_event_name": "SessionStart"},
                prompt | {"prompt": f"{CHANCE.choice(entries).text} {words(5)}"},
                prompt | {"prompt": f"{CHANCE.choice(entries).text} {words(1980)}"},
            ]
            times["python -c pass"].append(timed([sys.executable, "-c", "pass"], {}, env)[0])
            for name, payload in zip(LIMITS, payloads, strict=True):
                seconds, answer = timed(hook, payload, env)
                if b"recalled-memory" not in answer:
                    sys.exit(f"{name}: nothing was injected, so the time means nothing")
                times[name].append(seconds)
            for name, (_, event, tool, given) in QUIET.items():
                result = {"error": ERROR} if "Failure" in event else {"tool_response": {"stdout": "12 passed"}}
                payload = session | {"hook_event_name": event, "tool_name": tool, "tool_input": given} | result
                seconds, answer = timed(hook, payload, env)
                if answer:
                    sys.exit(f"{name}: the hook had something to say")
                times[name].append(seconds)
        stopped = session | {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "npm i"}}
        if b"deny" not in timed(hook, stopped, env)[1]:
            sys.exit("The guards were not in force, so the times mean nothing")
    medians = {name: [statistics.median(kind) for kind in zip(*found, strict=True)] for name, found in times.items()}
    bare_clock, bare_cpu = medians["python -c pass"]
    for name, (clock, cpu) in medians.items():
        spent = f"{clock * 1000:6.1f} ms {clock / bare_clock:.2f}x, CPU {cpu * 1000:5.1f} ms {cpu / bare_cpu:.2f}x"
        print(f"{name:22} {spent}, limit {limits.get(name, '-')}")
    sys.exit(any(medians[name][0] > limit * bare_clock for name, limit in limits.items()))


if __name__ == "__main__":
    main()
