"""`carry ingest`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from carryforward import config
from carryforward.cli import model_pass
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say_json


def command(
    paths: Annotated[
        list[Path] | None,
        # An unreadable file is one problem among the others, and no reason to refuse the command.
        typer.Argument(help="Files or folders. By default, this project's history.", readable=False),
    ] = None,
    mine: Annotated[
        bool,
        typer.Option("--mine", help="The prompts are yours, though the files came with a clone or a program ran them."),
    ] = False,
    llm: model_pass.LlmOption = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
    relay: Annotated[bool, typer.Option("--relay", hidden=True)] = False,
) -> None:
    """Take in transcripts. What was read before is skipped.

    Exits with 0 when all was ingested, 3 when some files or lines could not be read, and 1 when nothing was ingested.
    """
    if relay:  # the plug-in in Claude Code is asking for work
        from carryforward.background import plugin

        say_json(plugin.respond(config.default_home().absolute(), Path.cwd(), sys.stdin.buffer.read()))
        return
    from carryforward.cli import intake, rehearsal
    from carryforward.store.rows import IngestReport

    with workspace(project) as space:
        report = intake.take_in(space, paths or (), mine=mine)
        if as_json:
            say_json(report)
        else:
            intake.tell(space, report)
        reviewed = model_pass.review(space, force=llm)
        if llm and reviewed and not paths and report == IngestReport():  # it was asked to read what is already stored
            raise typer.Exit(intake.NOTHING_INGESTED if reviewed.failure else 0)
        status = intake.status(space, report, paths or ())
    rehearsal.leave_record(paths or (), project)
    raise typer.Exit(status)
