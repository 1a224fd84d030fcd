"""`carry metrics`."""

import math
from enum import StrEnum
from typing import Annotated

import typer

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say_json
from carryforward.errors import CarryError


class Figure(StrEnum):
    RECOVERY = "recovery"
    RELITIGATION = "relitigation"
    MISSED = "missed"
    FALSE = "false"
    EDITS = "edits"
    STOPS = "stops"
    ERRORS = "errors"
    BILL = "bill"


def command(
    figure: Annotated[
        Figure | None, typer.Argument(metavar="FIGURE", help="Open one figure to the words behind it.")
    ] = None,
    replay: Annotated[bool, typer.Option("--replay", help="Which repeats would a brief have held?")] = False,
    price: Annotated[float | None, typer.Option(min=0, help="What you pay for a million input tokens.")] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Measure whether sessions catch up faster, from transcripts and what was delivered. No model is used."""
    from carryforward.cli import metric_views
    from carryforward.metrics import measuring

    if replay and figure:
        raise CarryError("Give a figure or --replay, not both.")
    if price is not None and not math.isfinite(price):
        raise CarryError(f"A price must be a number, not {price}.")
    with workspace(project) as space:
        if replay:
            with metric_views.progress() as progress:
                replayed = measuring.replayed(space, progress)
            return say_json(replayed) if as_json else metric_views.replay(replayed)
        report = measuring.report(space, price)
    if as_json:
        return say_json(report)
    return metric_views.figure(report, figure) if figure else metric_views.report(report)
