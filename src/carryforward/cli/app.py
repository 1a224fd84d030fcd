"""Finds the commands, and runs one."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from carryforward import __version__
from carryforward.cli import output, overview
from carryforward.cli.guard import guarded
from carryforward.cli.overview import HELP, modules


def run(arguments: Sequence[str]) -> int:
    return guarded(lambda: _dispatch(arguments))


def _dispatch(arguments: Sequence[str]) -> int:
    if overview.is_wanted(arguments):
        return overview.show()
    app = typer.Typer(help=HELP, rich_markup_mode="markdown")
    app.callback()(_options)
    known = modules()
    for name in [arguments[0]] if arguments and arguments[0] in known else known:
        command = import_module(known[name]).command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    try:
        typer.main.get_command(app).main(list(arguments), "carry", help_option_names=["-h", "--help"])
    except SystemExit as stop:
        # Typer makes a silent exit of these two.
        cause = stop.__context__
        while cause is not None:
            if isinstance(cause, BrokenPipeError | KeyboardInterrupt):
                raise cause from None
            cause = cause.__cause__ or cause.__context__
        return int(stop.code or 0)
    return 0


def _print_version(wanted: bool) -> None:
    if wanted:
        output.say(f"carryforward {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass
