"""The commands that an agent is given for our hook and our MCP server."""

import os
import re
import shlex
import shutil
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
        if sys.platform == "win32":
            return self.powershell_hook(client)
        variables = "".join(f"{name}={shlex.quote(value)} " for name, value in self.env.items())
        command = f"{variables}{shlex.join(self.words)} hook {client} || true"
        # Codex uses the person's own shell. PowerShell can start a command with neither a variable nor a quotation.
        needs_env = not command.startswith("/") and "=" not in self.words[0]
        return f"env {command}" if needs_env else command

    def powershell_hook(self, client: str) -> str:
        """With no `$`, since Gemini CLI fills in variables as it reads its settings."""
        variables = "".join(f"Set-Item env:{name} {_quoted(value)}; " for name, value in self.env.items())
        return f"{variables}& {' '.join([_quoted(self.words[0]), *self.words[1:]])} hook {client}; exit 0"

    def server(self) -> dict[str, object]:
        return {"command": self.words[0], "args": [*self.words[1:], "mcp"]} | ({"env": self.env} if self.env else {})


def _quoted(text: str) -> str:
    """For PowerShell, which takes curly quotes for straight ones."""
    return "'" + re.sub("['\u2018-\u201b]", r"\g<0>\g<0>", text) + "'"
