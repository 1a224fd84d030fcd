"""Counts how many of a held-out task's right actions a note names: python benchmarks/program_runs.py DATA

DATA holds tau-bench/gpt-4o-airline.json and webshop-react/episodes.derived.jsonl. The tasks are split into five folds,
and each fold is asked of a memory that holds every run of the other four, good or bad.

Customer service: the task is what the customer was told to ask for, and the right actions are the tools in tau-bench's
own answer. Shopping: only runs with a reward of 1 are asked, and the right actions are their clicks on products and
options. Searching and "Buy Now", which every run has, are left out.
"""

import argparse
import json
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from carryforward.opening import open_project
from carryforward.project.workspace import Workspace
from carryforward.recall import finding
from carryforward.recall.notes import assemble, curators, outcomes
from carryforward.text import tokens

FOLDS = 5
EPISODES = 3
NAVIGATION = {"click[buy now]", "click[back to search]", "click[next >]", "click[< prev]"}


class Run(NamedTuple):
    number: int  # of its task
    task: str
    steps: list[tuple[str, str]]
    reward: float
    right: frozenset[str]  # empty where that is not known


def customer_service(data: Path) -> Iterator[Run]:
    for run in json.loads((data / "tau-bench/gpt-4o-airline.json").read_bytes()):
        if task := run["info"].get("task"):
            calls = [call["function"] for message in run["traj"] for call in message.get("tool_calls") or ()]
            results = [message["content"] for message in run["traj"] if message["role"] == "tool"]
            steps = [(f"{c['name']}({c['arguments']})", result) for c, result in zip(calls, results, strict=False)]
            right = frozenset(f"{action['name']}(" for action in task["actions"])
            yield Run(run["task_id"], task["instruction"], steps, run["reward"], right)


def shopping(data: Path) -> Iterator[Run]:
    for line in (data / "webshop-react/episodes.derived.jsonl").read_bytes().splitlines():
        run = json.loads(line)
        steps = re.findall(r"^Action: (.*?)\nObservation: (.*?)(?=^Action: |\Z)", run["log"], re.DOTALL | re.MULTILINE)
        clicks = {act.lower() for act, seen in steps if act.startswith("click[") and not seen.startswith("Invalid")}
        yield Run(
            run["id"],
            run["task"],
            steps[1:],
            run["reward"],
            frozenset(clicks - NAVIGATION if run["reward"] == 1 else ()),
        )


def texts(space: Workspace, task: str) -> dict[str, str]:
    material = finding.material(space, task)
    whole = [passage.text for episode in material.runs[:EPISODES] for passage in material.passages[episode.id]]
    note = assemble.write(curators.extractive(space), material, finding.BUDGET)
    return {"note": note.text, "three raw episodes": "\n".join(whole)}


def measure(runs: list[Run], folds: int) -> None:
    every = {action for run in runs for action in run.right}
    rows = defaultdict(list)
    for fold in range(folds):
        known = [run for run in runs if run.number % FOLDS != fold]
        asked = {run.task: run.right for run in runs if run.number % FOLDS == fold and run.right}
        done = ["\n".join(action for action, _ in run.steps).lower() for run in known]
        uses = Counter({action: sum(action in text for text in done) for action in sorted(every)})
        with tempfile.TemporaryDirectory() as home, closing(open_project("runs", home)) as space:
            for run in known:
                outcomes.add_episode(space, run.task, run.steps, run.reward)
            for task, right in asked.items():
                given = texts(space, task)
                size = sum(action in given["note"].lower() for action in every)
                given["as many of the commonest"] = " ".join(action for action, _ in uses.most_common(size))
                given["all that memory holds"] = " ".join(+uses)
                for name, text in given.items():
                    named = {action for action in every if action in text.lower()}
                    rows[name].append((len(named & right) / len(right), len(named), tokens(text)))
    print(f"{len(rows['note'])} tasks\n{'':26}{'right named':>12}{'all named':>12}{'tokens':>9}")
    for name, scores in rows.items():
        right, named, size = map(fmean, zip(*scores, strict=True))
        print(f"{name:26}{right:12.1%}{named:12.1f}{size:9,.0f}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--folds", type=int, choices=range(1, FOLDS + 1), default=FOLDS, help="run only so many")
    parser.add_argument("--only", choices=("customer_service", "shopping"))
    arguments = parser.parse_args()
    for read in (customer_service, shopping):
        if arguments.only in (None, read.__name__):
            print(read.__name__.replace("_", " "), end=", ")
            measure(list(read(arguments.data)), arguments.folds)
