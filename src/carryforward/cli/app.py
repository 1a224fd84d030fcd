"""Finds the commands, and runs one."""

import pkgutil
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from carryforward import __version__
from carryforward.cli import commands, output
from carryforward.cli.guard import guarded

HELP = "Memory for coding agents: what the next session should walk in with. Start with `carry init`."
# How `carry --help` groups the commands. One that is not listed here comes last.
PANELS = {
    "Start": ("init", "demo", "install", "uninstall", "doctor", "pause", "resume", "projects"),
    "Take in": ("ingest", "remember", "import", "rebuild"),
    "Read": ("brief", "cue", "note", "search", "list", "show", "why", "history", "export", "path"),
    "Care": ("ui", "edit", "review", "tend", "archive", "restore", "forget", "metrics", "train"),
    "Keep and share": ("backup", "migrate", "connect", "sync", "serve", "worker", "tokens"),
    "For agents": ("hook", "mcp"),
}


def run(arguments: Sequence[str]) -> int:
    return guarded(lambda: _dispatch(arguments))


def modules() -> dict[str, str]:
    """Each command's module, by the command's name, in the order of the help."""
    found = {module.name.rstrip("_"): module.name for module in pkgutil.iter_modules(commands.__path__)}
    listed = [name for names in PANELS.values() for name in names if name in found]
    return {name: f"{commands.__name__}.{found[name]}" for name in [*listed, *found]}


def _dispatch(arguments: Sequence[str]) -> int:
    app = typer.Typer(help=HELP, add_completion=False, rich_markup_mode="markdown")
    app.callback()(_options)
    known = modules()
    for name in [arguments[0]] if arguments and arguments[0] in known else known:
        command = import_module(known[name]).command
        panel = next((title for title, names in PANELS.items() if name in names), None)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=panel)
        else:
            app.command(name, rich_help_panel=panel)(command)
    try:
        typer.main.get_command(app).main(list(arguments) or ["--help"], "carry", help_option_names=["-h", "--help"])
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
