"""The forms of a model's answers, and errors that it can repair them from."""

import json
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator, model_validator

from carryforward.distill.providers.asking import json_in
from carryforward.distill.providers.model import Schema
from carryforward.kinds import Kind
from carryforward.text import one_line

Text = Annotated[str, BeforeValidator(lambda value: one_line(value) if isinstance(value, str) else value)]


class FaultError(ValueError):
    """What is wrong with an answer or a part of one, worded for the model."""


class _Form(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, given: Any) -> Any:
        return {key: value for key, value in given.items() if value is not None} if isinstance(given, dict) else given


class Citation(_Form):
    turn: int
    quote: Text
    assent: Text = ""


class Ban(_Form):
    edits: list[Text] = []
    runs: list[Text] = []


class Item(_Form):
    id: Text
    text: Text = ""
    kind: Kind | None = None
    value: Literal[3, 4, 5] | None = None
    evidence: list[Citation] = Field(min_length=1)
    triggers: list[Text] = []
    key: Text = ""
    setting: Text = ""
    guard: Ban | None = None
    personal: bool = False
    team: bool | None = None
    replaces: list[Text] = []
    merges: list[Text] = []
    closed: bool = False
    reopened: bool = False
    until: Text = ""


class Repeat(_Form):
    id: Text
    turn: int
    quote: Text


class Thesis(_Form):
    id: Text
    thesis: Text
    next: Text = ""


class Summary(Thesis):
    again: list[Repeat] = []


class Answer(_Form):
    sessions: list[Summary]
    items: list[Item]
    brief: list[Text] = []


class Parts(_Form):
    """An answer before its parts are checked, so that one bad part does not cost the rest."""

    sessions: list[Any] = []
    items: list[Any]
    brief: list[Any] = []


class Ranked(_Form):
    id: Text
    why: Text


class Order(_Form):
    ranking: list[Ranked]

    @field_validator("ranking", mode="before")
    @classmethod
    def _usable(cls, given: Any) -> Any:
        """A place that names no entry is left out, and one that gives no reason stays: neither costs the others."""
        if not isinstance(given, list):
            return given
        places = [place for place in given if isinstance(place, dict) and isinstance(place.get("id"), str)]
        return [
            {"id": one["id"], "why": one["why"] if isinstance(one.get("why"), str) else ""} for one in places
        ] or given


F = TypeVar("F", bound=_Form)


def schema(form: type[_Form]) -> Schema:
    trimmed: Schema = json.loads(json.dumps(form.model_json_schema()), object_hook=_trimmed)
    return trimmed


def _trimmed(part: dict[str, Any]) -> dict[str, Any]:
    """Without what would cost tokens and say nothing to a model. A field that may be null can be left out instead."""
    kept = {key: part[key] for key in part if key not in ("title", "description", "default")}
    return kept["anyOf"][0] if "anyOf" in kept else kept


def checked(form: type[F], given: object) -> F:
    try:
        return form.model_validate(given)
    except ValidationError as error:
        faults = [f"{'.'.join(map(str, fault['loc'])) or 'the whole'}: {fault['msg']}" for fault in error.errors()]
        raise FaultError("; ".join(faults[:5])) from None


def parsed(form: type[F], text: str) -> F:
    try:
        given = json_in(text)
    except ValueError as error:
        raise FaultError(str(error)) from None
    return checked(form, given)
