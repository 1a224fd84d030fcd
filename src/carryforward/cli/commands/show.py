"""`carry show`."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from carryforward.cli import authority, views
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json
from carryforward.entries import paths
from carryforward.entries.entry import Ref
from carryforward.errors import CarryError

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace

T = TypeVar("T")
_TOPS = (paths.INDEX, paths.INSTRUCTIONS, paths.SKILLS, paths.KNOWLEDGE, paths.SESSIONS)


def command(
    name: Annotated[
        str, typer.Argument(metavar="ID_OR_REF", help="An entry's id or its start, a ref, or a path in the tree.")
    ],
    raw: Annotated[bool, typer.Option("--raw", help="The transcript's own lines, as archived.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an entry, or open a ref in its conversation.

    A ref without line numbers gives the session's highlights.
    """
    from carryforward.project import lookup
    from carryforward.recall import unshared
    from carryforward.recall.excerpts import OpenRef

    def put(data: T, view: Callable[[T], None]) -> None:
        (say_json if as_json else view)(data)

    name = name.strip(" (),.:`")  # as it may have been copied out of a brief
    with workspace(project) as space:
        if ("/" in name and not Ref.parse(name)) or name in _TOPS:
            return _from_tree(space, name, as_json)
        if not (ref := Ref.parse(name)):
            entry = lookup.by_id(space.entries(), name)
            if entry is None:
                raise CarryError(
                    f"Project {space.project.name} has no entry {name}. Give four or more characters of an id from "
                    "`carry list`, or a ref such as sessions/2026-06-21-ab12cd34#L44."
                )
            lookup.count_as_use(space, [entry], authority.current())
            if not raw:
                return put(entry, partial(views.entry, closed=unshared.among(space, entry.provenance)))
            if not (ref := Ref.parse(entry.provenance[0].ref)):
                raise CarryError(f"Entry {entry.id} does not come from a transcript.")
        else:
            cited = [entry for entry in space.entries() if entry.provenance[0].ref == str(ref)]
            lookup.count_as_use(space, cited, authority.current())
        if quoted := unshared.at(space, ref):
            return put(quoted, lambda found: say(str(found)))
        opened = OpenRef(space, ref)
        if raw:
            return put(opened.lines(), lambda lines: say("\n".join(lines)))
        return put(opened.excerpt(), views.excerpt) if ref.first else put(opened.record(), views.session)


def _from_tree(space: "Workspace", path: str, as_json: bool) -> None:
    """A file or a folder; or the change of the log or the agent's memory that an entry cites."""
    from carryforward.cli import reviewing
    from carryforward.entries.entry import LOG
    from carryforward.review import undo_log
    from carryforward.tree import browsing, listing

    if path.startswith(LOG):
        change = undo_log.named(space, path.removeprefix(LOG))
        if as_json:
            return say_json(change)
        reviewing.log_line(change)
        return reviewing.diff(change.diff)
    if cited := [entry.text for entry in space.entries() if entry.is_open and entry.provenance[0].ref == path]:
        text = "\n".join(cited)  # of an agent's own memory
        return say_json({"path": path, "text": text}) if as_json else say(text)
    if (tree := browsing.Tree(space)).is_folder(path):
        items = tree.list_folder(path)
        return say_json(items) if as_json else say(listing.lines(items).rstrip("\n"))
    text = tree.read_file(path)
    return say_json({"path": path, "text": text}) if as_json else say(text.rstrip("\n"))
