"""The person's own Codex, with their login and provider and nothing else of theirs."""

import json
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from carryforward.distill.providers import accounts, causes, codex_home, process
from carryforward.distill.providers.accounts import Account
from carryforward.distill.providers.model import ModelError, Reply, Schema, Terms, UnpaidError
from carryforward.distill.providers.settings import ModelSettings
from carryforward.text import tokens

MODEL = "gpt-6.2-sol"
_KEY = "CODEX_API_KEY"
_ONE_SHOT = ("exec", "--ephemeral", "--skip-git-repo-check", "--json", "--sandbox", "read-only")
_SYSTEM = "You read text and answer exactly in the form that is asked for."
# These lead out of the scratch home.
_DROPPED = ("CODEX_SQLITE_HOME", "CODEX_ROLLOUT_TRACE_ROOT", "CODEX_EXEC_SERVER_URL")
# `$name` sends the skill of that name, and skills also lie outside Codex's home. An invisible mark ends the name.
_INERT = "$\u2060"
_ECHOED = re.compile(r"\$(?:\u2060|\\u2060)")
# Codex has no switch for some tools: a model's entry in its catalogue brings them.
_NO_TOOLS: dict[str, Any] = {
    **dict.fromkeys(("tool_mode", "apply_patch_tool_type", "multi_agent_version")),
    "experimental_supported_tools": [],
    "supports_search_tool": False,
}
_ALSO_SENT = "Codex adds its version, your system's name, and the kind of its sandbox."
_PLAN = "Calls count against the plan's limits. We have not established that OpenAI's terms let a tool use a plan."


class _Usage(Struct):
    input_tokens: int = 0
    output_tokens: int = 0


class _Event(Struct):
    usage: _Usage = msgspec.field(default_factory=_Usage)


@dataclass(frozen=True)
class Codex:
    settings: ModelSettings

    def terms(self) -> Terms:
        model = f"{self.settings.name or MODEL} at {self.settings.effort} effort, through Codex"
        model += f", at {self._account.server or 'OpenAI'}"
        return Terms(model, self._account.name, tuple(filter(None, [self._account.note, _ALSO_SENT])))

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        with_key = self._account.is_key
        with codex_home.scratch() as home:
            words = [*_ONE_SHOT, "--model", self.settings.name or MODEL, "-o", str(home / "result")]
            if schema:
                words += ["--output-schema", _saved(home / "schema.json", json.dumps(_strict(schema)))]
            files = {"model_instructions_file": _saved(home / "system.md", _SYSTEM)}
            if catalogue := self._catalogue(home):
                files["model_catalog_json"] = _saved(home / "models.json", catalogue)
            codex_home.configure(home, model_reasoning_effort=self.settings.effort, **files)
            status, out, err = self._run(home, [*words, "-"], prompt.replace("$", _INERT), with_key=with_key)
            last = out.rpartition("\n")[2]
            if status:
                # Standard error has warnings even when all goes well.
                raise causes.explained("`codex`", last if "turn.failed" in last else err or out)
            if not (home / "result").exists():
                raise ModelError("`codex` ended without an answer.")
            text = _ECHOED.sub("$", (home / "result").read_text(encoding="utf-8", errors="replace"))
        usage = _Usage()
        with suppress(msgspec.DecodeError):
            usage = msgspec.json.decode(last, type=_Event).usage
        return Reply(text, usage.input_tokens or tokens(prompt), usage.output_tokens or tokens(text))

    @cached_property
    def _account(self) -> Account:
        """The client prefers a key in the environment to a login, though it may have been set for something else."""
        settings = codex_home.provider_settings()
        name = settings.get("model_provider", "openai")
        provider = settings.get("model_providers", {}).get(name, {})
        if name == "openai" or provider.get("requires_openai_auth"):
            key = [Account(f"the API key in {_KEY}", is_key=True)] if os.environ.get(_KEY) else []
            offered = [*self._login(), *key]
        else:
            variable = provider.get("env_key")
            by_key = f", by the key in {variable}" if variable else ""
            account, server = f"your account with Codex's provider `{name}`{by_key}", provider.get("base_url", name)
            offered = [Account(account, is_key=variable == _KEY, server=causes.host(str(server)))]
        return accounts.chosen("codex", "codex login", offered, self.settings.account)

    def _login(self) -> list[Account]:
        with codex_home.scratch() as home:
            said = self._run(home, ["login", "status"]).err
        if "ChatGPT" in said:
            return [Account("the ChatGPT plan that Codex is logged in to", note=_PLAN)]
        if "API key" in said:
            return [Account("the API key that Codex has stored")]
        if "Not logged in" not in said:
            return [Account("the account that Codex is logged in to")]
        if codex_home.theirs().is_dir() and not self._run(codex_home.theirs(), ["login", "status"]).status:
            raise UnpaidError(
                "Codex keeps its login in the system's keyring, which cannot be used without sending your AGENTS.md. "
                'Set `cli_auth_credentials_store = "file"` in its config.toml, and run `codex login`.'
            )
        return []

    def _catalogue(self, home: Path) -> str:
        """Empty for a model that Codex does not know, which is given no tools."""
        try:
            known = json.loads(self._run(home, ["debug", "models", "--bundled"]).out)["models"]
            name = self.settings.name or MODEL
            # Codex also gives a model the entry whose name its own starts with, after any namespace.
            entries = [entry | _NO_TOOLS for entry in known if entry["slug"] in name]
        except (ValueError, LookupError, TypeError):
            return ""
        return json.dumps({"models": entries}) if entries else ""

    def _run(self, home: Path, words: list[str], given: str = "", *, with_key: bool = False) -> process.Ended:
        dropped = _DROPPED if with_key else (*_DROPPED, _KEY)
        env = {name: value for name, value in os.environ.items() if name not in dropped} | {"CODEX_HOME": str(home)}
        words = [*process.program(self.settings.command or "codex"), *words]
        return process.run(words, given, self.settings.timeout, home, env)


def _saved(path: Path, text: str) -> str:
    path.write_text(text, encoding="utf-8")
    return str(path)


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
