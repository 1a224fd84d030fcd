"""Where the memory lives, and the settings in its config.toml."""

import os
from pathlib import Path
from typing import TypeVar

import msgspec

from carryforward.records.errors import CarryError

FILE = "config.toml"
S = TypeVar("S", bound=msgspec.Struct)


def default_home() -> Path:
    if named := os.environ.get("CARRY_HOME"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    return user_data_path("carryforward", appauthor=False)


def section(home: Path, name: str, shape: type[S]) -> S:
    """One table of config.toml. The variable CARRY_<TABLE>_<FIELD> overrides a field."""
    path = home / FILE
    table = _load(path).get(name, {})
    if not isinstance(table, dict):
        raise CarryError(f"{path}: write `{name}` as a table, under a line [{name}]")
    variables = {field: f"CARRY_{name}_{field}".upper() for field in shape.__struct_fields__}
    overrides = {field: os.environ[variable] for field, variable in variables.items() if os.environ.get(variable)}
    try:
        return msgspec.convert(table | overrides, shape, strict=False)
    except msgspec.ValidationError as error:
        where = " or ".join([f"[{name}] in {path}", *(variables[field] for field in overrides)])
        raise CarryError(f"{where}: {error}. The settings are {', '.join(variables)}.") from None


def _load(path: Path) -> dict[str, object]:
    try:
        data = path.read_bytes()
        import tomllib

        return tomllib.loads(data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"))
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise CarryError(f"{path}: {error}") from None
