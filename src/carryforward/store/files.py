"""Files that several processes share."""

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

# Windows replaces no file that is open, and a hook keeps one open for up to two seconds.
_TRIES, _PAUSE = 60, 0.05


def write_whole(path: Path, text: str | bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.getpid()}-{threading.get_ident()}")
    try:
        partial.write_bytes(text.encode() if isinstance(text, str) else text)
        for _ in range(_TRIES if sys.platform == "win32" else 0):
            with suppress(PermissionError):
                partial.replace(path)
                return
            time.sleep(_PAUSE)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def file_lock(home: Path, name: str, timeout: float = -1) -> FileLock:
    """Among this machine's processes. `Database.lock` holds across machines."""
    return FileLock(home / "locks" / f"{name}.lock", timeout=timeout)
