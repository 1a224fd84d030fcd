"""Fits the extractive curator by trying several notes on each task, with an executor that scores them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from carryforward.recall.notes import assemble
from carryforward.recall.notes.extractive import Extractive
from carryforward.recall.notes.material import Curator, Material
from carryforward.recall.notes.note import Note
from carryforward.recall.training import verdict
from carryforward.recall.training.fitting import Trial, Weights, stepped
from carryforward.recall.training.verdict import Comparison

Executor = Callable[[Note], float]  # does the note's task with it, and gives the reward

_JITTER = 0.5  # the standard deviation of what is added to each weight to get another note


@dataclass(frozen=True)
class Exercise:
    """A task, with what was known when it was set."""

    material: Material
    budget: int

    def note(self, curator: Curator) -> Note:
        return assemble.write(curator, self.material, self.budget)


@dataclass(frozen=True)
class Course:
    fitted: Sequence[Exercise]
    held_back: Sequence[Exercise]
    executor: Executor
    rounds: int  # passes over the tasks
    notes: int  # for each task in each round
    progress: Callable[[str], None]


def practise(weights: Weights, course: Course) -> tuple[Weights, Comparison]:
    chance = random.Random(0)
    new, trials = weights, []
    for number in range(1, course.rounds + 1):
        course.progress(f"Round {number} of {course.rounds}.")
        for exercise in course.fitted:
            for _ in range(course.notes):
                note = exercise.note(Extractive({name: chance.gauss(value, _JITTER) for name, value in new.items()}))
                trials.append(Trial(note.task, note.features, course.executor(note)))
        new = stepped(new, trials)
    course.progress("Running the held-back tasks.")
    before, after = ([course.executor(one.note(Extractive(w))) for one in course.held_back] for w in (weights, new))
    return new, verdict.of_rewards(len(course.fitted), before, after)
