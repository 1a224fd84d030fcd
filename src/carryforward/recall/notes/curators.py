"""A project's curators, which cut notes: the one that the settings name, and where trained ones are kept."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from carryforward import config
from carryforward.distill import providers
from carryforward.distill.providers.metering import Metered
from carryforward.distill.providers.model import ModelError
from carryforward.distill.providers.settings import settings_of
from carryforward.project.workspace import Workspace
from carryforward.recall.notes import picked
from carryforward.recall.notes.extractive import Extractive, of_project, own_weights
from carryforward.recall.notes.written import Written


class NoteSettings(Struct, forbid_unknown_fields=True):
    curator: Literal["extractive", "model", "trained"] | None = None  # by default, the model where one is on


def model_folder(space: Workspace) -> Path:
    """Where `carry train --model` puts the project's curator."""
    return weights_file(space).with_suffix(".model")


def weights_file(space: Workspace) -> Path:
    """Where a project keeps its own weights for the extractive curator, if it has any."""
    return own_weights(space.home, space.project.id)


def extractive(space: Workspace) -> Extractive:
    return of_project(space.home, space.project.id)


def with_model(space: Workspace) -> Written | picked.Picked | None:
    """The curator that the settings name, or None if that is the extractive one. Raises ModelError."""
    name = config.section(space.home, "notes", NoteSettings).curator
    if name == "extractive" or (not name and not can_ask(space)):
        return None
    return _trained(space) if name == "trained" else _written(space)


def can_ask(space: Workspace) -> bool:
    """A model that reads from inside an agent cannot be called."""
    settings = settings_of(space.home)
    return bool(settings.review) and not settings.is_relayed


def _written(space: Workspace) -> Written:
    if (model := providers.configured(space.home)) is None:
        raise ModelError("No model is set under [model].")
    return Written(Metered(space, model))


def _trained(space: Workspace) -> picked.Picked:
    from carryforward.distill.providers.local import Local

    if not model_folder(space).is_dir():
        raise ModelError("This project has no trained model; `carry train --model` makes one.")
    return picked.Picked(Local.load(str(model_folder(space)), picked.OPENING))
