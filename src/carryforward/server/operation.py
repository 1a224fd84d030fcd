"""A route of the JSON API. Its checks and its OpenAPI description come from one record, so they cannot differ."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_type_hints

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from carryforward import __version__
from carryforward.errors import CarryError
from carryforward.server import answers
from carryforward.server.answers import STATUSES, OtherVersionError, Problem
from carryforward.server.door import Caller, Door, body_of
from carryforward.store.access import Role
from carryforward.team import receiving
from carryforward.team.client import upgrade_advice
from carryforward.team.messages import PROTOCOL, PROTOCOL_HEADER

KEY_HEADER, LONGEST_KEY = "Idempotency-Key", 200
_USUAL_MEGABYTES = 1
_PROJECT = {"name": "project", "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
_KEY = {
    "name": KEY_HEADER,
    "in": "header",
    "description": "Any text of yours. A request that repeats one whose write was stored stores nothing.",
    "schema": {"type": "string", "maxLength": LONGEST_KEY},
}
_PROTOCOL = {
    "name": PROTOCOL_HEADER,
    "in": "header",
    "required": True,
    "description": "The version of the records that the caller reads and writes. Each answer names the server's.",
    "schema": {"type": "string", "enum": [PROTOCOL]},
}


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    role: Role
    run: Callable[..., object]  # takes the caller and, for a POST, the body; its docstring describes it
    person: bool = False  # an agent's token is refused
    large: bool = False  # the body may be as large as an upload
    versioned: bool = False  # it carries journal records, which another version would misread
    # For a write that would be made twice if it were sent twice: its answer when the key has been seen.
    repeated: object = None

    @property
    def takes(self) -> Any:
        return get_type_hints(self.run).get("body")

    @property
    def gives(self) -> Any:
        return get_type_hints(self.run)["return"]

    async def answer(self, door: Door, request: Request) -> Response:
        caller = await door.admit(request, request.path_params.get("project"))
        caller.require(self.role, person=self.person)
        # Before the body is judged: a 400 or a 413 would make the laptop drop its changes.
        if self.versioned and (theirs := request.headers.get(PROTOCOL_HEADER, "")) != PROTOCOL:
            raise OtherVersionError(upgrade_advice(laptop=theirs, server=PROTOCOL))
        data = await body_of(request, door.settings.upload_mb if self.large else _USUAL_MEGABYTES)
        return await run_in_threadpool(self._answer, caller, data, request.headers.get(KEY_HEADER, ""))

    def _answer(self, caller: Caller, data: bytes, key: str) -> Response:
        arguments = [_decoded(data, self.takes)] if self.method == "POST" else []
        if not key or self.repeated is None:
            return answers.as_json(self.run(caller, *arguments))
        if len(key) > LONGEST_KEY:
            raise CarryError(f"{KEY_HEADER} may have {LONGEST_KEY} characters at most.")
        with receiving.once(caller.space, f"{self.run.__name__} {key}") as space:
            return answers.as_json(self.run(replace(caller, space=space), *arguments) if space else self.repeated)


def describe(operations: Sequence[Operation]) -> dict[str, Any]:
    shapes = [Problem, *(shape for one in operations for shape in (one.takes, one.gives) if shape)]
    found, components = msgspec.json.schema_components(shapes, ref_template="#/components/schemas/{name}")
    content = {shape: {"application/json": {"schema": schema}} for shape, schema in zip(shapes, found, strict=True)}
    refusals = {str(status): {"description": why, "content": content[Problem]} for status, why in STATUSES.values()}
    paths: dict[str, dict[str, Any]] = {}
    for one in operations:
        needs = f"Needs the role {one.role}" + ", and a person's token" * one.person
        parameters = [(_PROJECT, "{project}" in one.path), (_KEY, one.repeated is not None), (_PROTOCOL, one.versioned)]
        paths.setdefault(one.path, {})[one.method.lower()] = {
            "operationId": one.run.__name__,
            "description": f"{inspect.getdoc(one.run)}\n\n{needs}.",
            "parameters": [parameter for parameter, taken in parameters if taken],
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


def _decoded(data: bytes, shape: Any) -> object:
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise CarryError(f"The body is not what this route takes: {error}. /openapi.json describes it.") from None
