"""`carry migrate`."""

from enum import StrEnum
from typing import Annotated

import typer

from carryforward.cli.authority import require_person
from carryforward.cli.copies import copied
from carryforward.cli.options import JsonOption, ReplaceOption
from carryforward.cli.output import say, say_json


class Engine(StrEnum):
    POSTGRES = "postgres"
    SQLITE = "sqlite"


def command(
    to: Annotated[Engine, typer.Argument(metavar="ENGINE", case_sensitive=False, help="Where the memory is to go.")],
    replace: ReplaceOption = False,
    as_json: JsonOption = False,
) -> None:
    """Copy this machine's memory into the PostgreSQL database that CARRY_DATABASE_URL names, or back."""
    from carryforward.upkeep import backups

    if replace:
        require_person("overwrite a memory")
    moved = backups.migrate(to_postgres=to is Engine.POSTGRES, replace=replace)
    if as_json:
        return say_json(moved)
    say(copied(moved))
    advice = "This home uses it from now on" if to is Engine.POSTGRES else "Unset CARRY_DATABASE_URL to use it"
    return say(f"{advice}. {moved.source} is as it was; delete it when you no longer need it.")
