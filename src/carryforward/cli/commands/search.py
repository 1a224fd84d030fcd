"""`carry search`."""

from typing import Annotated

import typer

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import interactive, warn


def command(
    query: Annotated[list[str], typer.Argument(metavar="QUERY", help="Words, an identifier or a path.")],
    limit: Annotated[int, typer.Option("--limit", "-k", min=1, help="The most hits.")] = 10,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only from this day on, as 2026-06-21.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Only up to and including this day.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Only this agent, such as claude or codex.")] = None,
    kind: Annotated[
        str | None,
        typer.Option(help="Only `entry`, a kind such as `decision`, or a speaker: `person`, `agent`, `tool`."),
    ] = None,
    file: Annotated[str | None, typer.Option(metavar="PATH", help="Only work that read or changed this.")] = None,
    project: ProjectOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search entries and transcripts. What holds now comes first, and what was replaced is marked."""
    from carryforward.cli.searching import show
    from carryforward.recall import finding
    from carryforward.recall.index import indexing

    with workspace(project) as space:
        if interactive() and not indexing.folder(space).exists():
            warn("Building the search index. Later searches will be quick.")
        found = finding.search(
            space, " ".join(query), limit, since=since, until=until, agent=agent, kind=kind, file=file
        )
    for message in found.messages:
        warn(message)
    show(found.hits, as_json=as_json)
