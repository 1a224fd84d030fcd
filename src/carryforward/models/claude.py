"""The person's own Claude Code, with their login, but with no hook, tool, MCP server or transcript."""

import json
import tempfile
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Struct

from carryforward.models import process
from carryforward.models.settings import ModelSettings
from carryforward.records.model import ModelError, Reply, Schema
from carryforward.text import shorten

# --safe-mode stops hooks, and unlike --bare it still reads a subscription login.
_ONE_SHOT = ("-p", "--safe-mode", "--no-session-persistence", "--tools", "", "--strict-mcp-config")
_SYSTEM = "You read text and answer exactly in the form that is asked for."


class _Usage(Struct):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0


class _Result(Struct):
    result: str = ""
    structured_output: Any = None
    is_error: bool = False
    usage: _Usage = msgspec.field(default_factory=_Usage)


@dataclass(frozen=True)
class Claude:
    settings: ModelSettings

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        words = [*process.program(self.settings.command or "claude"), *_ONE_SHOT]
        words += ["--system-prompt", _SYSTEM, "--output-format", "json"]
        words += ["--model", self.settings.name] if self.settings.name else []
        words += ["--json-schema", json.dumps(schema)] if schema else []
        # An empty folder, so that no project's settings or instructions apply.
        with tempfile.TemporaryDirectory() as folder:
            printed = process.run(words, prompt, self.settings.timeout, folder)
        try:
            # With `verbose` set, the client prints every message, and the result last.
            decoded = msgspec.json.decode(printed, type=_Result | list[_Result])
            answer = decoded[-1] if isinstance(decoded, list) else decoded
        except (msgspec.DecodeError, IndexError):
            raise ModelError(f"`claude` printed something other than a result: {shorten(printed, 200)}") from None
        if answer.is_error:
            raise ModelError(f"`claude` failed: {shorten(answer.result, 300)}")
        structured, usage = answer.structured_output, answer.usage
        text = answer.result if structured is None else json.dumps(structured, ensure_ascii=False)
        read = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens
        return Reply(text, read, usage.output_tokens)
