"""Where the memory lives, and the settings in its config.toml."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from carryforward.decoding import decode
from carryforward.errors import CarryError, UnreadableError

FILE = "config.toml"
TABLES = ("brief", "hooks", "ingest", "metrics", "model", "notes", "scoring", "search", "server")
S = TypeVar("S", bound=msgspec.Struct)


def default_home() -> Path:
    if named := os.environ.get("CARRY_HOME"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    return user_data_path("carryforward", appauthor=False)


def section(home: Path, name: str, shape: type[S]) -> S:
    """One table of config.toml. The variable CARRY_<TABLE>_<FIELD> overrides a field."""
    path = home / FILE
    tables = _lowered(_load(path))
    if stray := sorted(tables.keys() - {*TABLES, name}):
        raise CarryError(f"{path}: `{stray[0]}` is not known. A setting goes under one of [{'], ['.join(TABLES)}].")
    table = tables.get(name, {})
    if not isinstance(table, dict):
        raise CarryError(f"{path}: write `{name}` as a table, under a line [{name}]")
    variables = {field: f"CARRY_{name}_{field}".upper() for field in shape.__struct_fields__}
    overrides = {field: os.environ[variable] for field, variable in variables.items() if os.environ.get(variable)}
    try:
        return msgspec.convert(_lowered(table) | overrides, shape, strict=False)
    except msgspec.ValidationError as error:
        where = " or ".join([f"[{name}] in {path}", *(variables[field] for field in overrides)])
        raise CarryError(f"{where}: {error}. The settings are {', '.join(variables)}.") from None


def _lowered(table: dict[str, object]) -> dict[str, object]:
    return {name.lower().replace("-", "_"): value for name, value in table.items()}


def _load(path: Path) -> dict[str, object]:
    try:
        text = decode(path.read_bytes())
        import tomllib

        # Text that is copied from a web page has no-break spaces.
        return tomllib.loads(text.replace("\r", "\n").replace("\xa0", " "))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError, RecursionError, UnreadableError) as error:
        raise CarryError(f"{path}: {error}") from None
