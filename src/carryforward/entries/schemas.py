"""What each file of the tree must look like. Importing it is slow, so it is imported where a write is checked."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from carryforward.entries import front_matter, paths
from carryforward.entries.front_matter import Markdown
from carryforward.errors import InvalidError
from carryforward.kinds import Kind, Tier

LONGEST_ENTRY, LONGEST_FILE = 8_000, 100_000  # characters
ENTRY_EXAMPLE = """---
kind: fact
key: staging.database_port
---
Staging's database listens on port 6432, because PgBouncer sits in front of it."""
SKILL_EXAMPLE = """---
name: {name}
description: Cuts a release. Use when asked to release, publish or tag a version.
---
1. Run the tests.
2. Tag the commit."""
TOOLS_EXAMPLE = '{"tools": [{"name": "lint", "description": "Run before each commit.", "command": "make lint"}]}'
AGENTS_EXAMPLE = "- Use bullet points in summaries.\n- Ask before adding a dependency."
_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)
_SKILL_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_KEY = re.compile(r"[\w-]{1,60}(?:\.[\w-]{1,60}){1,4}")
M = TypeVar("M", bound=BaseModel)


def _skill_name(name: str) -> str:
    if not _SKILL_NAME.fullmatch(name):
        raise ValueError("it should be lowercase letters and digits, with single hyphens between words")
    return name


def _key(key: str) -> str:
    if key not in ("", "null", "~") and not _KEY.fullmatch(key):
        raise ValueError("it should be entity.attribute, such as project.package_manager")
    return key.lower() if "." in key else ""


def _listed(value: object) -> object:
    return [part.strip() for part in value.split(",") if part.strip()] if isinstance(value, str) else value


_Word = BeforeValidator(lambda value: re.sub("[ -]", "_", value.strip().lower()) if isinstance(value, str) else value)
_Triggers = Annotated[tuple[Annotated[str, Field(min_length=1, max_length=300)], ...], BeforeValidator(_listed)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True)


class EntryFields(_Strict):
    """None where the file does not say."""

    kind: Annotated[Kind, _Word] | None = None
    key: Annotated[str, AfterValidator(_key)] | None = None
    carry: Annotated[Literal["auto", "always", "never"], _Word] | None = None
    carry_value: Annotated[float, Field(ge=0, le=5)] | None = None
    tier: Annotated[Tier, _Word] | None = None
    bring_when: _Triggers | None = None
    do_not_bring_when: _Triggers | None = None
    replaces: _Triggers = ()
    id: str = ""
    source: str | None = None
    authority: str | None = None
    fades_after: str | None = None
    revision: str = ""


class Skill(_Strict):
    name: Annotated[str, Field(max_length=64), AfterValidator(_skill_name)]
    description: Annotated[str, Field(min_length=1, max_length=1024)]
    license: str = ""
    compatibility: Annotated[str, Field(min_length=1, max_length=500)] | None = None
    metadata: dict[str, str] = {}
    allowed_tools: str = Field("", alias="allowed-tools")


class Tool(_Strict):
    name: Annotated[str, Field(min_length=1, max_length=64)]
    description: Annotated[str, Field(min_length=1, max_length=300)]
    command: Annotated[str, Field(max_length=300)] = ""


class ToolList(_Strict):
    tools: list[Tool]


def entry(path: str, text: str) -> tuple[EntryFields, Markdown]:
    with _about(path, ENTRY_EXAMPLE):
        page = front_matter.split(_unconflicted(text))
        page.body = page.body.strip()
        return entry_fields(page), page


def entry_fields(page: Markdown) -> EntryFields:
    with _about("", ENTRY_EXAMPLE):
        fields, line = _validated(EntryFields, page.fields, page), page.head.count("\n") + 2 if page.head else 1
        if not any(letter.isalnum() for letter in page.body):
            raise InvalidError("text", "the entry says nothing", line=line)
        if len(page.body) > LONGEST_ENTRY:
            raise InvalidError("text", f"it is over {LONGEST_ENTRY:,} characters; keep one thing an entry", line=line)
        return fields


def document(path: str, text: str) -> None:
    """Checks a file of instructions/ or skills/."""
    name = paths.skill_of(path)
    example = {paths.AGENTS: AGENTS_EXAMPLE, paths.TOOLS: TOOLS_EXAMPLE}.get(path, "")
    if name:
        example = SKILL_EXAMPLE.format(name=name if _SKILL_NAME.fullmatch(name) else "cut-release")
    with _about(path, example):
        if len(text) > LONGEST_FILE:
            raise InvalidError("text", f"it is over {LONGEST_FILE:,} characters")
        _unconflicted(text)
        if name:
            _skill(name, front_matter.split(text))
        elif path == paths.TOOLS:
            _tools(text)
        elif path == paths.AGENTS and re.match(r"\s*---\n[\w-]+:", text):
            raise InvalidError("front matter", "AGENTS.md is plain Markdown and has none", line=1)


def _skill(folder: str, page: Markdown) -> None:
    if not page.head:
        raise InvalidError("front matter", "it is missing; begin with name and description between --- lines", line=1)
    if _validated(Skill, page.fields, page).name != folder:
        raise InvalidError("name", f"it must equal its folder's name, {folder}", line=page.line_of("name"))
    if not page.body.strip():
        raise InvalidError("body", "no steps follow the front matter", line=page.head.count("\n") + 2)


def _tools(text: str) -> None:
    try:
        data = json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = getattr(error, "msg", "it is too deep, or a number is too long")
        raise InvalidError("JSON", problem, line=getattr(error, "lineno", 1)) from None
    page = Markdown({}, "", re.sub("[{,]", " ", text))
    names = [tool.name for tool in _validated(ToolList, data, page).tools]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InvalidError("name", f"two tools are called {twice}", line=page.line_of("name"))


def _validated(model: type[M], data: Any, page: Markdown) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        faults = [(".".join(map(str, one["loc"])) or "file", _cause(model, one)) for one in error.errors()[:5]]
        others = "".join(f"; also {field}: {cause}" for field, cause in faults[1:])
        field, cause = faults[0]
        named = [part for part in field.split(".") if not part.isdigit()]
        raise InvalidError(field, cause + others, line=page.line_of("".join(named[-1:]))) from None


def _cause(model: type[BaseModel], fault: Any) -> str:
    if fault["type"] == "extra_forbidden":
        fields = (model if len(fault["loc"]) == 1 else Tool).model_fields
        return f"there is no such field (the fields are {', '.join(one.alias or n for n, one in fields.items())})"
    known = {"missing": "it is required", "model_type": "it should be an object"}
    return known.get(fault["type"]) or str(fault["msg"]).removeprefix("Value error, ").replace("Input", "it", 1)


def _unconflicted(text: str) -> str:
    if found := _CONFLICT.search(text):
        raise InvalidError("text", "a merge conflict is left in it", line=text.count("\n", 0, found.start()) + 1)
    return text


@contextmanager
def _about(path: str, example: str) -> Iterator[None]:
    try:
        yield
    except InvalidError as error:
        error.path, error.example = path, example
        raise
