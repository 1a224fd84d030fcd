"""`carry pause`."""

from carryforward.cli.output import say
from carryforward.errors import CarryError
from carryforward.hook import disk


def command() -> None:
    """Stop capturing sessions and injecting memory, in every project, until `carry resume`."""
    path = disk.pause_file(disk.default_home())
    if not disk.save(path, True):
        raise CarryError(f"{path} cannot be written, so nothing is paused.")
    say("Paused. A session that takes a prompt from now until `carry resume` is never captured.")
    say(f"To keep just one session out, start it with {disk.PRIVATE_VARIABLE}=1.")
