"""Trains a project's curator on the notes that were delivered in it."""

import json
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from statistics import mean

from msgspec import Struct

from carryforward.hook import log
from carryforward.project import lookup
from carryforward.project.workspace import Workspace
from carryforward.recall import finding
from carryforward.recall.notes import curators
from carryforward.recall.notes.extractive import Extractive
from carryforward.recall.notes.note import BUDGET, CuratorTrained
from carryforward.recall.training import fitting, practice
from carryforward.recall.training.fitting import Trial, Weights
from carryforward.recall.training.practice import Course, Executor, Exercise
from carryforward.recall.training.verdict import FEWEST_TASKS, Comparison, is_held_back
from carryforward.records.session import Speaker
from carryforward.store import archive
from carryforward.store.files import write_whole
from carryforward.store.usage import Delivered, NoteDelivered, NoteRewarded
from carryforward.text import count

ROUNDS, NOTES = 3, 4
_MOMENT = timedelta(microseconds=1)
_MOST_TASKS = 200  # the latest; each costs the executor a dozen runs


class Trained(Struct, kw_only=True):
    verdict: Comparison | None = None
    lacking: str = ""  # where there is no verdict, why
    saved: str = ""  # the path of the new weights or model, where one was kept
    changes: dict[str, float] = {}  # to each weight


def from_rewards(space: Workspace) -> Trained:
    """Rewards from before the present weights were kept have moved them once, and are not used again."""
    journal = space.journal(NoteDelivered, NoteRewarded, CuratorTrained)
    last = journal.latest(CuratorTrained) if curators.weights_file(space).exists() else None
    rewards = defaultdict(list)
    for given in journal.of(NoteRewarded):
        if not last or given.time > last.time:
            rewards[given.note].append(given.reward)
    notes = {note.note: note for note in journal.of(NoteDelivered) if note.features and note.note in rewards}
    known = Extractive.load().weights
    trials = [
        Trial(note.task, {k: v for k, v in note.features.items() if k in known}, mean(rewards[name]))
        for name, note in notes.items()
    ]
    what = "a rewarded extractive note" + (" since the last training" if last else "")
    if lacking := _lacking({trial.task for trial in trials}, what, FEWEST_TASKS):
        return Trained(lacking=lacking)
    return _keep_if_won(space, *fitting.from_records(curators.extractive(space).weights, trials))


def with_executor(
    space: Workspace,
    executor: Executor,
    model: str | None = None,
    rounds: int = ROUNDS,
    notes: int = NOTES,
    progress: Callable[[str], None] = lambda _: None,
) -> Trained:
    """Runs the recorded tasks again. With `model`, that is trained instead of the extractive curator."""
    exercises = _exercises(space)
    # A model is saved whatever the verdict, so it can do with fewer tasks than a verdict needs.
    if lacking := _lacking(set(exercises), "a delivered note that had anything to say", 1 if model else FEWEST_TASKS):
        return Trained(lacking=lacking)
    fitted, held = ([one for task, one in exercises.items() if is_held_back(task) is side] for side in (False, True))
    progress(f"The executor will run up to {count(rounds * notes * len(fitted) + 2 * len(held), 'time')}.")
    course = Course(fitted, held, executor, rounds, notes, progress)
    if model:
        return _train_model(space, model, course)
    return _keep_if_won(space, *practice.practise(curators.extractive(space).weights, course))


def _exercises(space: Workspace) -> dict[str, Exercise]:
    """Each task is shown only what came before its first note. Its own run, added since, would give it away."""
    asked = [(n.time, n.task, n.budget) for n in space.journal(NoteDelivered).of(NoteDelivered) if n.refs]
    first: dict[str, tuple[datetime, int]] = {}
    for time, task, budget in sorted([*asked, *_first_prompts(space)]):
        first.setdefault(task, (time, budget))
    latest = list(first.items())[-_MOST_TASKS:]
    found = {task: Exercise(finding.material(space, task, time), budget) for task, (time, budget) in latest}
    return {task: exercise for task, exercise in found.items() if exercise.material.relevant}


def _first_prompts(space: Workspace) -> Iterator[tuple[datetime, str, int]]:
    """The tasks of the notes that hooks gave. Their words are in the transcripts, and go when those are forgotten."""
    noted = [given for given in space.journal(Delivered).of(Delivered) if given.read == log.NOTE]
    for given in noted[-_MOST_TASKS:]:
        with space.database.reading() as connection:
            held = [known for known in archive.every(connection, space.project, session_id=given.session) if known.live]
        events = lookup.transcript(space, held[0].name).session.events if held else []
        if prompt := next((event for event in events if event.speaker is Speaker.PERSON), None):
            yield min(given.time, prompt.time or given.time) - _MOMENT, prompt.words, BUDGET


def _lacking(tasks: set[str], what: str, fewest: int) -> str:
    held = sum(map(is_held_back, tasks))
    if min(held, len(tasks) - held) >= fewest:
        return ""
    return (
        f"Too few tasks have {what}: {len(tasks) - held} to train on and {held} held back,"
        f" and each side needs {fewest}."
    )


def _keep_if_won(space: Workspace, weights: Weights, verdict: Comparison) -> Trained:
    if not verdict.won:
        return Trained(verdict=verdict)
    old, path = curators.extractive(space).weights, curators.weights_file(space)
    write_whole(path, json.dumps(weights, indent=2) + "\n")
    space.record(CuratorTrained(time=space.now(), weights=weights))
    changes = {name: round(value - old.get(name, 0), 3) for name, value in weights.items() if value != old.get(name, 0)}
    return Trained(verdict=verdict, saved=str(path), changes=dict(sorted(changes.items(), key=lambda c: -abs(c[1]))))


def _train_model(space: Workspace, name: str, course: Course) -> Trained:
    from carryforward.recall.training import grpo

    folder = curators.model_folder(space)
    partial = folder.with_suffix(".partial")
    shutil.rmtree(partial, ignore_errors=True)
    verdict = grpo.train(name, curators.extractive(space), course, partial)
    if folder.exists() and not verdict.won:
        # The one that is there may be in use, and may be better.
        shutil.rmtree(folder := folder.with_suffix(".runner-up"), ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)
    partial.rename(folder)
    return Trained(verdict=verdict, saved=str(folder))
