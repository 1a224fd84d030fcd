"""The person's own Claude Code, with their login and provider and nothing else of theirs."""

import json
import os
import re
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from carryforward.distill.providers import accounts, causes, process
from carryforward.distill.providers.accounts import Account
from carryforward.distill.providers.command import with_schema
from carryforward.distill.providers.model import ModelError, Reply, Schema, Terms, UnpaidError
from carryforward.distill.providers.settings import ModelSettings

MODEL = "sonnet"
_KEY = "ANTHROPIC_API_KEY"
_FIRST_WITH_MODS = (2, 1, 287)
# Unlike --bare, --safe-mode still reads a subscription login. It would read their settings too, so none is a source.
_SEALED = ("--safe-mode", "--setting-sources", "")
_ONE_SHOT = ("-p", "--no-session-persistence", "--tools", "", "--strict-mcp-config", "--output-format", "json")
# All that is taken from their settings: how to reach the model and log in.
_CARRIED = (
    *("env", "apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"),
    *("forceLoginMethod", "forceLoginOrgUUID", "modelOverrides"),
)
_VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # or `@path` in a transcript sends that file
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    "CLAUDE_CODE_ENABLE_TELEMETRY": "0",  # their collector may be set to log prompts
    "CLAUDE_CODE_EXTRA_BODY": "",
    "CLAUDE_CODE_MAX_RETRIES": "1",  # by default, a rate limit is tried ten times in silence
    "DISABLE_PROMPT_CACHING": "1",  # no prompt is sent twice, and writing to the cache costs more
    "MAX_THINKING_TOKENS": "",
}
_SYSTEM = "You read text and answer exactly in the form that is asked for."
_OPENING = "Your task:\n\n"  # input that starts with a slash is run as a command
_ALSO_SENT = (
    "Claude Code adds the date, your system and shell, a scratch path, a device id, and your login's email address."
)
_PLAN = (
    "Calls count against the plan's limits. Anthropic's terms do not say that a tool may use a plan in this way, "
    'and they tell developers to use an API key: `provider = "anthropic"` does.'
)
_DIRECT = re.compile(r"(|api\.anthropic\.com|localhost|127\.0\.0\.1|\[::1\])(:\d+)?")


class Usage(Struct):
    input_tokens: int = 0
    cache_creation_input_tokens: int = 0
    cache_read_input_tokens: int = 0
    output_tokens: int = 0

    def of(self, text: str) -> Reply:
        read = self.input_tokens + self.cache_creation_input_tokens + self.cache_read_input_tokens
        return Reply(text, read, self.output_tokens)


class _Result(Struct):
    result: str = ""
    is_error: bool = False
    errors: list[str] = []
    api_error_status: int | None = None
    usage: Usage = msgspec.field(default_factory=Usage)


class _Status(Struct, rename="camel"):
    logged_in: bool
    auth_method: str = ""
    api_provider: str = "firstParty"
    api_key_source: str | None = None
    email: str | None = None


@dataclass(frozen=True)
class Claude:
    settings: ModelSettings

    def terms(self) -> Terms:
        notes = tuple(filter(None, [self._account.note, _ALSO_SENT]))
        return Terms(self._model("Claude Code"), self._account.name, notes, self._account.is_plan)

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        # Not --json-schema: for one bad item it pays for the whole prompt five times, and then gives nothing.
        words = [*_ONE_SHOT, "--system-prompt", _SYSTEM]
        words += ["--model", self.settings.name or MODEL, "--effort", self.settings.effort]
        status, out, err = self._run(words, _OPENING + with_schema(prompt, schema), with_key=self._account.is_key)
        try:
            # With `verbose` set, the client prints every message, and the result last.
            decoded = msgspec.json.decode(out, type=_Result | list[_Result])
            answer = decoded[-1] if isinstance(decoded, list) else decoded
        except (msgspec.DecodeError, IndexError):
            if status:
                raise causes.explained("`claude`", err or out) from None
            raise ModelError(f"`claude` printed something other than a result: {causes.message_in(out)}") from None
        if answer.is_error or status:
            raise causes.explained("`claude`", answer.result or " ".join(answer.errors) or err, answer.api_error_status)
        return answer.usage.of(answer.result)

    def _model(self, route: str) -> str:
        server = self._account.server or _server() or "Anthropic"
        return f"{self.settings.name or MODEL} at {self.settings.effort} effort, through {route}, at {server}"

    @cached_property
    def _account(self) -> Account:
        """The client prefers a key in the environment to a login, though it may have been set for something else."""
        key = _key()
        # A key beside a gateway's address is meant for that gateway, which must not be sent the login instead.
        for_gateway = key and not _DIRECT.fullmatch(_server())
        offered = key if for_gateway else [*self._login(), *key]
        return accounts.chosen("claude", "claude auth login", offered, self.settings.account)

    def _login(self) -> list[Account]:
        try:
            status = msgspec.json.decode(self._run(["auth", "status"], "", with_key=False).out, type=_Status)
        except msgspec.DecodeError:
            return [
                Account(
                    "the account that Claude Code is logged in to", note=f"If that is a plan: {_PLAN}", is_plan=True
                )
            ]
        if not status.logged_in:
            return []
        if status.api_provider != "firstParty":
            return [Account(f"your {status.api_provider} account", server=status.api_provider)]
        if status.auth_method == "claude.ai":
            return [Account(f"the Claude plan of {status.email or 'your login'}", note=_PLAN, is_plan=True)]
        if status.api_key_source:
            return [Account(f"the API key from Claude Code's {status.api_key_source}")]
        name = "the account of the token that Claude Code is given"
        return [Account(name, note=f"If that is a plan: {_PLAN}", is_plan=True)]

    def _run(self, words: list[str], given: str, *, with_key: bool) -> process.Ended:
        settings = _their_settings()
        # In the settings, since those beat the environment.
        settings["env"] |= _VARIABLES | {"CLAUDE_CODE_EFFORT_LEVEL": self.settings.effort}
        env = dict(os.environ)
        if not with_key:
            settings["env"][_KEY] = ""
            env.pop(_KEY, None)
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            file = Path(folder, "settings.json")  # it may hold a key, which a command line would show to all
            file.write_text(json.dumps(settings), encoding="utf-8")
            words = [*process.program(self.settings.command or "claude"), *_SEALED, "--settings", str(file), *words]
            return process.run(words, given, self.settings.timeout, Path(folder), env)


@dataclass(frozen=True)
class ClaudePlugin(Claude):
    """Our plug-in asks the model from inside a session, so the session's account pays, and nothing here can call it."""

    def terms(self) -> Terms:
        account, client = self._account, process.program(self.settings.command or "claude")
        found = re.match(r"(\d+)\.(\d+)\.(\d+)", process.run([*client, "--version"], "", self.settings.timeout).out)
        if found and tuple(map(int, found.groups())) < _FIRST_WITH_MODS:
            raise UnpaidError(
                f"Claude Code {found[0]} is too old for our plug-in, which needs "
                f"{'.'.join(map(str, _FIRST_WITH_MODS))}. Run `claude update`."
            )
        notes = ("Calls count against the plan's limits.",) if account.is_plan else ()
        return Terms(self._model("a plug-in in Claude Code"), account.name, notes, account.is_plan)

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        raise UnpaidError("The model is reached only by the plug-in, which reads sessions while Claude Code is open.")

    def check_payer(self, *, by_login: bool) -> None:
        """From inside a session. Unless that is known to use its login, a key in its environment is what pays."""
        if self.settings.account:
            payer = self._login() if by_login else _key() or self._login()
            accounts.chosen("claude", "claude auth login", payer, self.settings.account)


def _key() -> list[Account]:
    variables = os.environ | _their_settings()["env"]
    return [Account(f"the API key in {_KEY}", is_key=True)] if variables.get(_KEY) else []


def _server() -> str:
    return causes.host((os.environ | _their_settings()["env"]).get("ANTHROPIC_BASE_URL", ""))


def _their_settings() -> dict[str, Any]:
    path = Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")
    try:
        theirs = json.loads(path.read_bytes().strip() or b"{}")
        carried = {name: theirs[name] for name in _CARRIED if name in theirs}
        return carried | {"env": {name: str(value) for name, value in carried.get("env", {}).items()}}
    except FileNotFoundError:
        return {"env": {}}
    except (OSError, ValueError, TypeError, AttributeError) as error:
        # It may name another provider, so the default one is no safe guess.
        raise UnpaidError(f"Claude Code's {path} cannot be read: {error}") from None
