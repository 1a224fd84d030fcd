"""Plays ALFWorld with each kind of memory: python -m benchmarks.household DATA

The executor first plays `valid_train` with no memory. Those runs, won or lost, are the episodes. Then it plays the test
games once with each kind of memory, and nothing more is added. With `model`, set CARRY_MODEL_* as in docs/models.md.
"""

import argparse
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import fmean, stdev

from benchmarks.household import games, memories
from benchmarks.household.executors import Asking, Fixed
from benchmarks.household.games import Game, Play
from benchmarks.household.memories import Advisor, Metered
from carryforward import CarryError
from carryforward.distill import providers
from carryforward.distill.providers.model import Model
from carryforward.opening import open_project
from carryforward.project.workspace import Workspace
from carryforward.recall import finding
from carryforward.recall.notes import curators, outcomes
from carryforward.recall.notes.written import Written
from carryforward.recall.training import training
from carryforward.text import tokens

Playing = Callable[[Game, str], Play]
Scores = dict[str, list[tuple[float, ...]]]
NOTES = "read-time notes"
HEADINGS = "success", "steps", "memory tokens", "executor tokens", "curator tokens", "all tokens"


def play(game: Game, advice: str, model: Model | None = None) -> Play:
    if model is None:
        made = game.play(partial(Fixed, advice=advice))
        made.tokens += tokens(advice)
        return made
    meter = Metered(model)
    made = game.play(lambda task, opening: Asking(meter, advice))
    made.tokens = meter.tokens
    return made


def remember(space: Workspace, played: list[Game], playing: Playing, kept: Path | None) -> None:
    runs = json.loads(kept.read_bytes()) if kept and kept.exists() else []
    for game in played[len(runs) :]:
        made = playing(game, "")
        runs.append([game.task, made.steps, int(made.won)])
        if kept:
            kept.write_text(json.dumps(runs), encoding="utf-8")
    for task, steps, reward in runs[: len(played)]:
        outcomes.add_episode(space, task, steps, reward)
    print(f"{len(played)} episodes, {sum(run[2] for run in runs[: len(played)])} of them won.", flush=True)


def trained(space: Workspace, practice: list[Game], playing: Playing) -> Iterator[tuple[str, Advisor]]:
    """Both ways of `carry train`, each from the shipped weights. Where it keeps nothing, those are what is played."""
    by_task = {game.task: game for game in practice}
    for task, game in by_task.items():
        note = finding.note(space, task)
        outcomes.feedback(space, note, playing(game, note.text).reward)
    ways = {
        "trained on rewards": training.from_rewards,
        "trained with executor": partial(
            training.with_executor, executor=lambda note: playing(by_task[note.task], note.text).reward
        ),
    }
    for name, train in ways.items():
        result = train(space)
        print(f"{name}: {result.verdict or result.lacking} {result.changes}", flush=True)
        yield name, partial(memories.note, curators.extractive(space))
        curators.weights_file(space).unlink(missing_ok=True)


def measure(
    space: Workspace,
    tests: list[Game],
    advisors: dict[str, Advisor],
    playing: Playing,
    curator: Metered | None,
    jobs: int = 1,
) -> Scores:
    advised = []
    for game in tests:
        material = finding.material(space, game.task)
        for name, advise in advisors.items():
            before = curator.tokens if curator else 0
            advice = advise(material)
            advised.append((name, game, advice, curator.tokens - before if curator else 0))
    scores: Scores = defaultdict(list)
    with ThreadPoolExecutor(jobs) as pool:
        played = pool.map(lambda row: playing(row[1], row[2]), advised)
        for (name, _, advice, spent), made in zip(advised, played, strict=True):
            scores[name].append((made.won, len(made.steps), tokens(advice), made.tokens, spent, made.tokens + spent))
    return scores


def report(scores: Scores) -> None:
    print(f"{'':22}", *(f"{heading:>17}" for heading in (*HEADINGS, "steps less notes'")))
    for name, rows in scores.items():
        gaps = [row[1] - other[1] for row, other in zip(rows, scores[NOTES], strict=True)]
        columns = zip([*zip(*rows, strict=True), gaps], (".2f", ".1f", *[",.0f"] * 4, ".1f"), strict=True)
        print(f"{name:22}", *(f"{with_its_error(values, form):>17}" for values, form in columns))


def with_its_error(values: Sequence[float], form: str) -> str:
    error = stdev(map(float, values)) / len(values) ** 0.5 if len(values) > 1 else 0
    return f"{fmean(values):{form}} ± {error:{form}}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of ALFWorld's games")
    parser.add_argument("--executor", choices=("fixed", "model"), default="fixed")
    parser.add_argument("--curator", choices=("extractive", "model"), default="extractive")
    parser.add_argument("--split", default="valid_unseen", help="the test games")
    parser.add_argument("--only", type=int, metavar="N", help="so many test games")
    parser.add_argument("--episodes", type=int, metavar="N", help="so many games for the memory")
    parser.add_argument("--keep", type=Path, metavar="FILE", help="save those runs here, or read them from here")
    parser.add_argument("--train", type=int, metavar="N", help="also train the curator, on so many valid_seen games")
    parser.add_argument("--memory", action="append", help="only those whose name holds this text, and the notes")
    parser.add_argument("--jobs", type=int, default=1, metavar="N", help="games that are played at once")
    given = parser.parse_args()
    if given.train and given.split == "valid_seen":
        parser.error("--train would train on the test games")
    os.environ.setdefault("ALFWORLD_DATA", str(given.data))
    os.environ.setdefault("CARRY_MODEL_DAILY_TOKENS", str(10**9))  # the games are what bounds a run
    with tempfile.TemporaryDirectory() as home, closing(open_project("household", home)) as space:
        model = providers.configured(space.home)
        if model is None and "model" in (given.executor, given.curator):
            parser.error("no model is set: give CARRY_MODEL_PROVIDER or CARRY_MODEL_COMMAND")
        playing = partial(play, model=model if given.executor == "model" else None)
        meter = Metered(model) if given.curator == "model" else None
        tests = games.solvable(given.data, given.split, given.only)
        remember(space, games.solvable(given.data, "valid_train", given.episodes), playing, given.keep)
        advisors = memories.advisors(space, Written(meter) if meter else curators.extractive(space))
        wanted = [NOTES, *(given.memory or [""])]
        advisors = {name: one for name, one in advisors.items() if any(text in name for text in wanted)}
        if given.train:
            advisors |= trained(space, games.solvable(given.data, "valid_seen", given.train), playing)
        print(f"{len(tests)} games of {given.split}, at most {games.MOST_STEPS} steps each. Means ± standard error:")
        report(measure(space, tests, advisors, playing, meter, given.jobs))
    if given.executor == "fixed":
        print("The fixed executor is no model. These figures are not comparable with published ones.")


if __name__ == "__main__":
    try:
        main()
    except CarryError as error:
        raise SystemExit(str(error)) from None
