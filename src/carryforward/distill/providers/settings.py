"""The [model] table of config.toml."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from carryforward import config

TABLE = "model"


class Provider(StrEnum):
    CLAUDE = "claude"
    PLUGIN = "claude-plugin"  # Claude Code fetches the prompts, from inside a session
    CODEX = "codex"
    COMMAND = "command"
    ANTHROPIC = "anthropic"
    OPENAI = "openai"  # and every server that speaks its protocol


class ModelSettings(Struct, forbid_unknown_fields=True):
    provider: Provider | None = None  # `command` where only a command is given
    name: str = ""  # of the model; for the two clients a mid-priced one is pinned
    effort: Annotated[str, Meta(pattern="^[a-z]+$")] = "low"  # for the two clients
    account: str = ""  # the one that the person agreed to; no other pays through a client
    command: str = ""  # for `claude` and `codex`, where the client is not on the PATH
    url: str = ""
    timeout: Annotated[float, Meta(gt=0, le=86_400)] = 900  # seconds a call
    review: bool | None = None  # after every ingest; None until the person has been asked, False after a no
    batch_tokens: Annotated[int, Meta(ge=4000)] = 40_000  # the longest prompt
    cap_tokens: Annotated[int, Meta(ge=0)] = 300_000  # read and written in one run
    daily_tokens: Annotated[int, Meta(ge=0)] = 1_000_000  # in one day, by every run and project
    idle: Annotated[float, Meta(ge=0, le=7 * 86_400)] = 900  # seconds of silence after which a session counts as over

    @property
    def is_relayed(self) -> bool:
        """Whether the model comes for its prompts, and cannot be called."""
        return self.provider is Provider.PLUGIN


def settings_of(home: Path) -> ModelSettings:
    return config.section(home, TABLE, ModelSettings)
