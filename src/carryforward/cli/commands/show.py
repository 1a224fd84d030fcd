"""`carry show`."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import typer

from carryforward.cli import views
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json
from carryforward.records.entry import Ref
from carryforward.records.errors import CarryError

T = TypeVar("T")


def command(
    name: Annotated[str, typer.Argument(metavar="ID_OR_REF", help="An entry's id or its start, or a ref.")],
    raw: Annotated[bool, typer.Option("--raw", help="The transcript's own lines, as archived.")] = False,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show an entry, or open a ref in its conversation.

    A ref without line numbers gives the session's highlights.
    """
    from carryforward.pipeline import lookup
    from carryforward.pipeline.opening import OpenRef

    def put(data: T, view: Callable[[T], None]) -> None:
        (say_json if as_json else view)(data)

    name = name.strip(" (),.:`")  # as it may have been copied out of a brief
    with workspace(project) as space:
        if not (ref := Ref.parse(name)):
            entry = lookup.by_id(space.entries(), name)
            if entry is None:
                raise CarryError(
                    f"Project {space.project.name} has no entry {name}. Give four or more characters of an id from "
                    "`carry list`, or a ref such as sessions/2026-06-21-ab12cd34#L44."
                )
            if not raw:
                return put(entry, views.entry)
            if not (ref := Ref.parse(entry.provenance[0].ref)):
                raise CarryError(f"Entry {entry.id} does not come from a transcript.")
        opened = OpenRef(space, ref)
        if raw:
            return put(opened.lines(), lambda lines: say("\n".join(lines)))
        return put(opened.excerpt(), views.excerpt) if ref.first else put(opened.record(), views.session)
