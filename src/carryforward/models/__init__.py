"""The language model that the person chose, if any. Each provider is imported only when it is used."""

from pathlib import Path

from carryforward.models.settings import ModelSettings, Provider, settings_of
from carryforward.records.model import Model

__all__ = ["configured"]


def configured(home: Path) -> Model | None:
    """The model of the [model] settings. Nothing is started or contacted until it is asked."""
    settings = settings_of(home)
    return _open(settings) if settings.provider or settings.command else None


def _open(settings: ModelSettings) -> Model:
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
