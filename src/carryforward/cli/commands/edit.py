"""`carry edit`."""

from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import authority, editor, reviewing
from carryforward.cli.options import ProjectOption, ScopeOption, workspace
from carryforward.cli.output import confirm, interactive, say, warn
from carryforward.entries import paths
from carryforward.errors import CarryError

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace


def command(
    name: Annotated[
        str, typer.Argument(metavar="ID_OR_PATH", help="An entry's id, or a path in the tree.", show_default=False)
    ] = paths.INDEX,
    scope: ScopeOption = None,
    project: ProjectOption = None,
) -> None:
    """Open INDEX.md, an entry or another file of the tree in your editor, or move an entry with --scope."""
    from carryforward.consolidating import consolidate
    from carryforward.review import undo_log
    from carryforward.tree import file_edits
    from carryforward.tree.disk import Mirror

    if scope:
        from carryforward.edits import scoping

        authority.require_person("say whose an entry is")
        with workspace(project) as space:
            say(str(scoping.move(space, [name], scope)))
        return
    with workspace(project) as space:
        if not (space.tree / paths.INDEX).exists():
            consolidate(space)
        path, earlier = _file(space, name), {change.id for change in undo_log.every(space)}
        (space.tree / path).parent.mkdir(parents=True, exist_ok=True)
        while True:
            editor.edit(space.tree / path)
            with space.lock():
                file_edits.absorb(space, [path], authority.author(space, "edit"))
            consolidate(space, everywhere=True)
            known = Mirror(space.tree).manifest.files.get(path)
            if not (known and known.problem):
                break
            if interactive():
                warn(f"{known.problem}.")
            if not interactive() or not confirm("Edit it again?", default=True):
                raise CarryError(f"{known.problem}. The file is left as it is, and its last good version is used.")
        changes = [change for change in undo_log.every(space) if change.id not in earlier]
        if changes:
            reviewing.stays_here(space)
    for change in reversed(changes):
        reviewing.log_line(change)
    say("`carry review --undo ID` takes a change back." if changes else "Nothing changed.")


def _file(space: "Workspace", name: str) -> str:
    from carryforward.entries.imported import is_imported
    from carryforward.project import lookup

    if name.strip("/") == paths.INSTRUCTIONS:
        return paths.AGENTS
    if "/" in name or "." in name:
        return name if name == paths.INDEX else paths.writable(name)
    if is_imported(entry := lookup.named(space, name)):
        raise CarryError(f"Entry {entry.id} is a line of an agent's own memory. Edit {entry.provenance[0].source}.")
    if not entry.file:
        why = entry.status_reason or entry.tier_reason
        raise CarryError(f"Entry {entry.id} has no file: {why}. `carry restore {entry.id}` gives it one.")
    return entry.file
