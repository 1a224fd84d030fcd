"""`carry rebuild`."""

from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json
from carryforward.text import count


def command(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Derive the entries again from the archive. What you kept, dropped or wrote stays."""
    from carryforward.consolidating import rebuild

    with workspace(project) as space:
        before = {entry.id for entry in space.entries()}
        after = {entry.id for entry in rebuild(space)}
    added, removed = len(after - before), len(before - after)
    if as_json:
        say_json({"entries": len(after), "added": added, "removed": removed})
    else:
        say(f"Project {space.project.name} has {count(len(after), 'entry', 'entries')}: {added} new, {removed} gone.")
