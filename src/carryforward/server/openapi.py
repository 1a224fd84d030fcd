"""The OpenAPI description of the JSON API."""

from collections.abc import Sequence
from typing import Any

import msgspec

from carryforward import __version__
from carryforward.server.answers import STATUSES, Problem
from carryforward.server.operation import KEY_HEADER, LONGEST_KEY, Operation

_PROJECT = {"name": "project", "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
_KEY = {
    "name": KEY_HEADER,
    "in": "header",
    "description": "Any text of yours. A request that repeats one whose write was stored stores nothing.",
    "schema": {"type": "string", "maxLength": LONGEST_KEY},
}


def describe(operations: Sequence[Operation]) -> dict[str, Any]:
    shapes = [Problem, *(shape for one in operations for shape in (one.takes, one.gives) if shape)]
    found, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    content = {shape: {"application/json": {"schema": schema}} for shape, schema in zip(shapes, found, strict=True)}
    refusals = {str(status): {"description": why, "content": content[Problem]} for status, why in STATUSES.values()}
    paths: dict[str, dict[str, Any]] = {}
    for one in operations:
        needs = f"Needs the role {one.role}" + ", and a person's token" * one.person
        paths.setdefault(one.path, {})[one.method.lower()] = {
            "operationId": one.run.__name__,
            "description": f"{one.description}\n\n{needs}.",
            "parameters": [_PROJECT] * ("{project}" in one.path) + [_KEY] * (one.repeated is not None),
            **({"requestBody": {"required": True, "content": content[one.takes]}} if one.takes else {}),
            "responses": {
                "200": {"description": "Done", "content": content[one.gives]},
                "404": {"description": "No such route", "content": content[Problem]},
                **refusals,
            },
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "carryforward", "version": __version__},
        "security": [{"token": []}],
        "paths": paths,
        "components": {"schemas": components, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }
