"""`carry resume`."""

from pathlib import Path

from carryforward.cli.authority import require_person
from carryforward.cli.output import say
from carryforward.hook import disk


def command() -> None:
    """Undo `carry pause`."""
    require_person("end a pause")
    try:
        Path(disk.pause_file(disk.default_home())).unlink()
    except FileNotFoundError:
        say("Nothing was paused.")
    else:
        say("Resumed. New sessions get their brief and are captured.")
