"""Opens the person's own editor."""

import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from carryforward.errors import CarryError

_USUAL = ("notepad",) if sys.platform == "win32" else ("sensible-editor", "nano", "vi")


def edit(path: Path) -> None:
    """Returns when the editor has closed."""
    chosen = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not chosen and not (chosen := next(filter(shutil.which, _USUAL), None) if sys.stdin.isatty() else None):
        raise CarryError(f"Set EDITOR, or open {path} yourself.")
    # Through the shell, as git does, since the setting may hold arguments.
    quoted = f'"{path}"' if sys.platform == "win32" else shlex.quote(str(path))
    if status := subprocess.run(f"{chosen} {quoted}", shell=True).returncode:
        raise CarryError(f"The editor ({chosen}) ended with status {status}.")
