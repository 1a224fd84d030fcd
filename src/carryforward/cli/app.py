"""Finds the commands, and runs one."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Annotated

import typer

from carryforward import __version__
from carryforward.cli import output, overview
from carryforward.cli.guard import guarded
from carryforward.cli.overview import HELP, modules

# After these, in their plain form, a person who has the hooks and was never asked about a model is asked.
_MAY_ASK = ("brief", "doctor", "ingest", "install", "list", "metrics", "projects", "review", "why")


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
        if stop.code:
            return int(stop.code)
    is_plain = not any(word.startswith("-") for word in arguments)
    if arguments and arguments[0] in _MAY_ASK and is_plain and output.interactive():
        _ask_about_a_model()
    return 0


def _ask_about_a_model() -> None:
    """The question's own module is slow to load, and nearly always there is nothing to ask."""
    from carryforward import config
    from carryforward.distill.providers.settings import settings_of
    from carryforward.hook import disk

    home = config.default_home().absolute()
    if settings_of(home).review is None and not Path(disk.asked_file(str(home))).exists():
        from carryforward.cli import question

        question.ask_if_never_asked(home)


def _print_version(wanted: bool) -> None:
    if wanted:
        output.say(f"carryforward {__version__}")
        raise typer.Exit


def _options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.", callback=_print_version)] = False,
) -> None:
    pass
