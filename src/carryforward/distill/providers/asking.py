"""Asks a model for JSON, finds it in the reply, and sends the faults back.

It needs no pydantic, so that a note can afford it.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import msgspec

from carryforward.distill.providers.model import Model, ModelError, Schema
from carryforward.text import shorten

T = TypeVar("T")
Ask = Callable[[str, Schema], str]
TRIES = 2
_UNUSABLE = "\n\nYour last answer could not be used: {fault}. Answer again, with one JSON object and nothing else."


class UnusableError(ModelError):
    """The model answered, but not with what was asked for."""


def answer_to(ask: Ask, prompt: str, schema: Schema, parse: Callable[[str], T], tries: int = TRIES) -> T:
    """`parse` raises ValueError with what is wrong, worded for the model. Raises ModelError once the tries are used."""
    fault = ""
    for _ in range(tries):
        reply = ask(prompt + (_UNUSABLE.format(fault=fault) if fault else ""), schema)
        try:
            return parse(reply)
        except ValueError as error:
            fault = str(error)
    raise UnusableError(f"The model's answer could not be used: {shorten(fault, 200)}.")


def texts_from(model: Model) -> Ask:
    return lambda prompt, schema: model.ask(prompt, schema).text


def json_in(reply: str) -> object:
    """Models think aloud, put JSON in fences, and talk before and after it. Raises ValueError."""
    # Some chat templates write the opening tag themselves. Anywhere else, the closing one may be in a quote.
    thinks = reply.lstrip().startswith("<think>") or "\n</think>" in reply
    body = reply.rpartition("</think>")[2] if thinks else reply
    start = body.find("{", max(0, body.find("```json\n")))
    if start < 0:
        raise ValueError("it holds no JSON object")
    try:
        return json.JSONDecoder(strict=False).raw_decode(body, start)[0]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None


def items_in(reply: str, key: str, form: type[T]) -> list[T]:
    """Those of the list under `key` that fit the form: a bad one costs no other. Raises ValueError if all are bad."""
    answer = json_in(reply)
    given = answer.get(key) if isinstance(answer, dict) else None
    if not isinstance(given, list):
        raise ValueError(f"it has no list `{key}`")
    kept = []
    for item in given:
        with suppress(msgspec.ValidationError):
            kept.append(msgspec.convert(item, form))
    if given and not kept:
        raise ValueError(f"nothing in `{key}` has the right fields")
    return kept
