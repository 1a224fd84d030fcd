"""The commands that an agent is given for our hook and our MCP server."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

SERVER = "carry"  # the MCP server's name in every client
# What `Launcher.hook` gives, wherever carryforward was installed then.
OUR_HOOK = re.compile(r"""(?:(?<![\w-])carry(?:\.exe)?['"]?|-m carryforward) hook [a-z]+\b""")


@dataclass(frozen=True)
class Launcher:
    """How an agent starts `carry`, whatever its PATH and its environment."""

    words: tuple[str, ...]
    env: Mapping[str, str]

    @classmethod
    def here(cls) -> Self:
        script = shutil.which("carry", path=sysconfig.get_path("scripts"))
        home = os.environ.get("CARRY_HOME")
        env = {"CARRY_HOME": str(Path(home).expanduser().absolute())} if home else {}
        return cls((script,) if script else (sys.executable, "-P", "-m", "carryforward"), env)

    def hook(self, client: str) -> str:
        """It succeeds even once the package is gone: to a client, some failures mean "block this prompt"."""
        words = [*self.words, "hook", client]
        if sys.platform == "win32":
            # Some clients run hooks with Git's bash, which would drop backslashes. cmd takes either slash.
            return subprocess.list2cmdline(word.replace("\\", "/") for word in words) + " || exit 0"
        variables = "".join(f"{name}={shlex.quote(value)} " for name, value in self.env.items())
        return f"{variables}{shlex.join(words)} || true"

    def server(self) -> dict[str, object]:
        return {"command": self.words[0], "args": [*self.words[1:], "mcp"]} | ({"env": self.env} if self.env else {})
