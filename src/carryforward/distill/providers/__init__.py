"""The language model that the person chose, if any. Each provider is imported only when it is used."""

from pathlib import Path

from carryforward.distill.providers.model import Service
from carryforward.distill.providers.settings import ModelSettings, Provider, settings_of

__all__ = ["configured", "opened"]


def configured(home: Path) -> Service | None:
    """The model of the [model] settings. Nothing is started or contacted until it is asked."""
    settings = settings_of(home)
    return opened(home, settings) if settings.provider or settings.command else None


def opened(home: Path, settings: ModelSettings) -> Service:
    """The only way to a provider, so that no call escapes the daily cap."""
    from carryforward.distill.providers.daily import Capped

    return Capped(home, settings.daily_tokens, _open(settings))


def _open(settings: ModelSettings) -> Service:
    match settings.provider:
        case Provider.CLAUDE:
            from carryforward.distill.providers.claude import Claude

            return Claude(settings)
        case Provider.PLUGIN:
            from carryforward.distill.providers.claude import ClaudePlugin

            return ClaudePlugin(settings)
        case Provider.CODEX:
            from carryforward.distill.providers.codex import Codex

            return Codex(settings)
        case Provider.ANTHROPIC | Provider.OPENAI:
            from carryforward.distill.providers.api import Api

            return Api(settings)
        case _:
            from carryforward.distill.providers.command import Command

            return Command(settings)
