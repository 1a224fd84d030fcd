"""The person's own Codex, with their login, but with no hook, shell, MCP server or transcript."""

import json
import os
import tempfile
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from carryforward.models import process
from carryforward.models.settings import ModelSettings
from carryforward.records.model import ModelError, Reply, Schema
from carryforward.text import tokens

_ONE_SHOT = (
    *("exec", "--ephemeral", "--skip-git-repo-check", "--json", "--sandbox", "read-only"),
    *("--disable", "hooks", "--disable", "shell_tool"),
)


class _Usage(Struct):
    input_tokens: int
    output_tokens: int


class _Event(Struct):
    usage: _Usage


@dataclass(frozen=True)
class Codex:
    settings: ModelSettings

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        words = [*process.program(self.settings.command or "codex"), *_ONE_SHOT]
        words += ["--model", self.settings.name] if self.settings.name else []
        for server in _mcp_servers():
            words += ["-c", f"mcp_servers.{server}.enabled=false"]
        # An empty folder, so that no project's settings or instructions apply.
        with tempfile.TemporaryDirectory() as folder:
            result, form = Path(folder, "result"), Path(folder, "schema.json")
            if schema:
                form.write_text(json.dumps(_strict(schema)), encoding="utf-8")
                words += ["--output-schema", str(form)]
            events = process.run([*words, "-o", str(result), "-"], prompt, self.settings.timeout, folder)
            if not result.exists():
                raise ModelError("`codex` ended without an answer.")
            text = result.read_text(encoding="utf-8", errors="replace")
        try:
            usage = msgspec.json.decode(events.rpartition("\n")[2], type=_Event).usage
        except msgspec.DecodeError:
            return Reply(text, tokens(prompt), tokens(text))
        return Reply(text, usage.input_tokens, usage.output_tokens)


def _mcp_servers() -> list[str]:
    """Codex can only switch them off by name, and refuses a name that it does not have."""
    path = Path(os.environ.get("CODEX_HOME") or Path.home() / ".codex", "config.toml")
    try:
        return list(tomllib.loads(path.read_text(encoding="utf-8-sig")).get("mcp_servers", ()))
    except (OSError, ValueError, TypeError):
        return []  # Codex itself will say what is wrong with the file.


def _strict(schema: Any) -> Any:
    """Codex sends the schema as a strict one, in which every property is required and none has a default."""
    if isinstance(schema, list):
        return [_strict(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    strict = {key: _strict(part) for key, part in schema.items() if key != "default"}
    if strict.get("type") == "object":
        strict |= {"required": list(strict.get("properties", ())), "additionalProperties": False}
    return strict
