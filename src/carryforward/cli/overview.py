"""`carry --help`. It reads the summaries from the commands' source, since loading them and Typer is slow."""

import ast
import os
import shutil
import textwrap
from collections.abc import Sequence
from pathlib import Path

from carryforward.cli import commands, output

HELP = (
    "Memory for coding agents: what the next session should walk in with. Start with `carry init`, or try `carry demo`."
)
# Most people need only these, so they come first and alone have their summaries.
MAIN = ("init", "brief", "note", "remember", "ui", "doctor")
# How the others are grouped. One that is not listed here comes last.
PANELS = {
    "Set up": ("demo", "install", "uninstall", "projects"),
    "Look up": ("search", "why", "show", "list", "history", "cue", "path"),
    "Steer": ("edit", "guard", "review", "archive", "restore", "tend"),
    "Privacy": ("forget", "pause", "resume"),
    "Data": ("ingest", "import", "export", "backup", "migrate", "rebuild"),
    "Measure": ("metrics", "train"),
    "Teams": ("connect", "sync", "serve", "worker", "tokens"),
    "For agents": ("hook", "mcp"),
}
OPTIONS = {"--version": "Print the version.", "-h, --help": "Show this. After a command, say what that one does."}
_COMPLETING = "_CARRY_COMPLETE"  # set by the shell, which runs us without arguments
_COLUMN, _NARROWEST, _WIDEST = 14, 40, 120


def modules() -> dict[str, str]:
    """Each command's module, by the command's name, in the order of the help."""
    found = {name: f"{commands.__name__}.{path.stem}" for name, path in _files().items()}
    listed = [name for names in (MAIN, *PANELS.values()) for name in names if name in found]
    return {name: found[name] for name in [*listed, *found]}


def is_wanted(arguments: Sequence[str]) -> bool:
    if _COMPLETING in os.environ:
        return False
    return not arguments or arguments[0] in ("-h", "--help")


def show() -> int:
    width = min(max(shutil.get_terminal_size().columns - 1, _NARROWEST), _WIDEST)
    output.say(("Usage:", "bold"), " carry COMMAND [ARGS]...\n")
    output.say(textwrap.fill(HELP, width))
    files = _files()
    main = {name: summary(files.pop(name)) for name in MAIN}
    groups = {title: [name for name in names if files.pop(name, None)] for title, names in PANELS.items()}
    others = {title: ", ".join(names) for title, names in (groups | {"More": [*files]}).items() if names}
    for title, rows in {"Main commands": main, "Other commands": others, "Options": OPTIONS}.items():
        output.say((f"\n{title}", "bold"))
        for name, words in rows.items():
            lines = textwrap.wrap(words, width - _COLUMN, break_on_hyphens=False)
            output.say((f"  {name}".ljust(_COLUMN), "cyan"), f"\n{' ' * _COLUMN}".join(lines))
    output.say("\n", textwrap.fill("`carry --install-completion` makes Tab complete these in your shell.", width))
    return 0


def summary(path: Path) -> str:
    """The first paragraph of the docstring of `command`, or of its callback where it has subcommands."""
    for node in ast.parse(path.read_bytes()).body:
        if isinstance(node, ast.FunctionDef) and (
            node.name == "command" or any(map(_is_callback, node.decorator_list))
        ):
            return " ".join((ast.get_docstring(node) or "").partition("\n\n")[0].split())
    return ""


def _is_callback(decorator: ast.expr) -> bool:
    return isinstance(decorator, ast.Call) and getattr(decorator.func, "attr", "") == "callback"


def _files() -> dict[str, Path]:
    paths = sorted(Path(commands.__file__).parent.glob("[!_]*.py"))
    return {path.stem.rstrip("_"): path for path in paths}
