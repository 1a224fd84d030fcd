"""The language model that the person chose, if any. Each provider is imported only when it is used."""

from pathlib import Path

from carryforward.models.daily import Capped
from carryforward.models.settings import ModelSettings, Provider, settings_of
from carryforward.records.model import Service

__all__ = ["configured", "of"]


def configured(home: Path) -> Service | None:
    """The model of the [model] settings. Nothing is started or contacted until it is asked."""
    return of(home, settings_of(home))


def of(home: Path, settings: ModelSettings) -> Service | None:
    """The only way to a provider, so that no call escapes the daily cap."""
    return Capped(home, settings.daily_tokens, _open(settings)) if settings.provider or settings.command else None


def _open(settings: ModelSettings) -> Service:
    match settings.provider:
        case Provider.CLAUDE:
            from carryforward.models.claude import Claude

            return Claude(settings)
        case Provider.CODEX:
            from carryforward.models.codex import Codex

            return Codex(settings)
        case Provider.ANTHROPIC | Provider.OPENAI:
            from carryforward.models.api import Api

            return Api(settings)
        case _:
            from carryforward.models.command import Command

            return Command(settings)
