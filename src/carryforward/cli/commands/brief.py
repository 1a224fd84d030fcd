"""`carry brief`."""

from carryforward.cli import authority, model_pass
from carryforward.cli.options import JsonOption, ProjectOption, workspace
from carryforward.cli.output import say, say_json, warn


def command(project: ProjectOption = None, as_json: JsonOption = False) -> None:
    """Print what the next session opens with."""
    from carryforward.recall import briefing

    with workspace(project) as space:
        brief = briefing.opening(space, space.entries())
        if as_json:
            say_json({"text": brief.text, "items": brief.items, "omitted": brief.omitted, "warning": brief.warning})
            return
        if brief.text:
            say(brief.text)
        else:
            warn(f"Project {space.project.name} has nothing to carry yet. See `carry init` and `carry projects`.")
        if authority.person_is_there():
            model_pass.say_what_one_would_add(space)
