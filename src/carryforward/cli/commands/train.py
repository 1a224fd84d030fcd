"""`carry train`."""

from itertools import islice
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.recall.training.training import Trained

_MEASURES = {"correlation": "Correlation of a note's score with its reward", "reward": "Mean reward"}
_CHANGES_SHOWN = 5


def command(
    executor: Annotated[
        str | None, typer.Option(metavar="COMMAND", help="A program that does a task with a note, and prints a reward.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Train this Hugging Face model or folder with GRPO instead.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, metavar="N", help="With an executor: passes over the tasks.")] = 3,
    notes: Annotated[int, typer.Option(min=2, metavar="N", help="With an executor: notes a task in each pass.")] = 4,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit the curator of notes to their rewards. New weights are kept only if they win on held-back tasks."""
    from carryforward.distill.providers.settings import settings_of
    from carryforward.recall.training import training
    from carryforward.recall.training.executor import Program

    if model is not None and (executor is None or not model.strip()):
        raise typer.BadParameter("give a model's name, and an --executor to score its notes", param_hint="--model")
    with workspace(project) as space:
        if executor is None:
            trained = training.from_rewards(space)
        else:
            program = Program(executor, settings_of(space.home).timeout, space.cache)
            trained = training.with_executor(space, program, model, rounds, notes, warn)
            program.finish()
    if as_json:
        say_json(trained)
    else:
        _show(trained, is_model=model is not None)


def _show(trained: "Trained", *, is_model: bool) -> None:
    if not (verdict := trained.verdict):
        say(f"Nothing was trained. {trained.lacking}")
        say(("`carry note` records a task, and `Memory.feedback` its reward.", "dim"))
        return
    old, new = ("the extractive curator", "the model") if is_model else ("the old weights", "the new")
    say(f"Trained on {count(verdict.tasks, 'task')}, and judged on {verdict.held_back:,} held back.")
    say(f"{_MEASURES[verdict.measure]}: {verdict.before:.3f} with {old}, {verdict.after:.3f} with {new}.")
    if is_model:
        say(f"The model {'won' if verdict.won else 'did not win'}. It is in {trained.saved}")
        if trained.saved.endswith(".model"):
            say('To use it, set `curator = "trained"` under [notes] in config.toml.')
        else:
            say("The model that was trained before stays in its place.")
    elif verdict.won:
        changes = islice(trained.changes.items(), _CHANGES_SHOWN)
        say(f"Moved most: {', '.join(f'{name} {change:+.2f}' for name, change in changes)}.")
        say(("The new weights won, and are in use. ", "green"), f"To go back, delete {trained.saved}")
    else:
        say("That is no clear win, so the old weights stay.")
