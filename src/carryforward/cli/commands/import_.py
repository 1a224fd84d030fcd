"""`carry import`."""

from pathlib import Path
from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json
from carryforward.errors import CarryError
from carryforward.text import count, one_line


def command(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH", help="An exported folder, or files or folders of rules. By default, this repository's."
        ),
    ] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Take in an exported memory; or, as your own words, the rules in CLAUDE.md, AGENTS.md or Cursor's files."""
    from carryforward.capture.import_rules import import_rules, usual_files
    from carryforward.cli import intake
    from carryforward.upkeep import bundles

    require_person("import rules as their own")
    with workspace(project) as space:
        if paths and any(map(bundles.is_bundle, paths)):
            if len(paths) > 1:
                raise CarryError("Import an exported folder by itself.")
            moved = bundles.restore(space, paths[0])
            if as_json:
                say_json(moved)
            else:
                say(f"Added {moved}.")
            return
        found = import_rules(space, paths or usual_files(Path.cwd()))
        has_memories = not as_json and not paths and intake.tell_of_memories(space)
    if not found and has_memories:
        return
    if not found:
        raise CarryError("No CLAUDE.md, AGENTS.md, GEMINI.md or Cursor rules were found. Name a file.")
    if as_json:
        say_json(found)
        return
    for source, entries in found.items():
        say(f"{one_line(source)}: {count(len(entries), 'entry', 'entries')}.")
    say("An agent that loads a file by itself is not given its rules again. `carry list` shows them.")
