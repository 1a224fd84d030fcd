"""What to tell somebody who lacks an optional part."""

import shlex
import sys


def needed(extra: str, by: str) -> str:
    """It names the extra's own packages and this very Python, so it works however carryforward was installed."""
    from importlib import metadata, util

    opening = f"{by} needs the `{extra}` extra."
    try:
        listed = [line.partition(";") for line in metadata.requires("carryforward") or ()]
    except metadata.PackageNotFoundError:
        listed = []
    packages = " ".join(f'"{name.strip()}"' for name, _, marker in listed if marker.strip("'\"").endswith(extra))
    if not packages:
        return f'{opening} In a clone, run: pip install ".[{extra}]"'
    python = shell_word(sys.executable)
    # `uv tool install` makes an environment without pip.
    installer = f"{python} -m pip install" if util.find_spec("pip") else f"uv pip install --python {python}"
    return f"{opening} Run: {installer} {packages}"


def shell_word(word: str) -> str:
    """Quoted for this platform's shell, where it needs that."""
    quoted = shlex.quote(word.replace("\\", "/") if sys.platform == "win32" else word)
    if sys.platform == "win32":
        return f'"{word}"' if quoted.startswith("'") else word
    return quoted
