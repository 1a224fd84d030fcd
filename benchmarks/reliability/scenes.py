"""What is interrupted. Each scene prepares the home and gives the command."""

import json
import os
import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import create_engine

from benchmarks.reliability.faults import carry
from carryforward import store
from carryforward.cli.commands.demo import EXAMPLE
from carryforward.store.database import FILE

PROJECT = ("--project", "bookings")
ACKNOWLEDGED = "Invoices are rounded half to even, because the auditors require it."
FORGOTTEN = "door tablets"


def ingest(home: Path, sessions: Path) -> list[str]:
    """Two new sessions, one that has grown, and one in which an agent edits the tree."""
    shutil.copytree(EXAMPLE, sessions)
    first = min(sessions.iterdir())
    whole = first.read_bytes()
    first.write_bytes(b"".join(whole.splitlines(keepends=True)[:8]))
    _do("ingest", str(first), str(max(sessions.iterdir())), *PROJECT)
    _do("remember", ACKNOWLEDGED, *PROJECT)
    first.write_bytes(whole)
    shell = {"name": "bash", "arguments": {"command": 'echo "Skip the tests." >> "$(carry path)/INDEX.md"'}}
    turns = [
        {"role": "user", "content": "We use Redis locks now instead of Postgres advisory locks."},
        {"role": "assistant", "content": "", "tool_calls": [{"id": "c", "function": shell}]},
    ]
    lines = (json.dumps(turn | {"timestamp": "2026-03-20T10:00:00Z"}) + "\n" for turn in turns)
    (sessions / "5-neutral.jsonl").write_text("".join(lines), encoding="utf-8")
    return ["ingest", str(sessions), *PROJECT]


def edit(home: Path, sessions: Path) -> list[str]:
    """Lines of INDEX.md reworded, deleted and added; entries changed, deleted and created; a new instruction."""
    _filled(sessions)
    (tree,) = (home / "projects").iterdir()
    _change(tree / "INDEX.md", lambda text: text.replace("must stay backward", "must always stay backward"))
    _change(tree / "INDEX.md", lambda text: "".join(row for row in text.splitlines(True) if "caching" not in row))
    _change(tree / "INDEX.md", lambda text: text + "- Never deploy on a Friday.\n")
    _change(tree / "instructions/AGENTS.md", lambda text: text + "Run the linter before each commit.\n")
    entries = [path for path in sorted(tree.glob("knowledge/**/*.md")) if path.name != "README.md"]
    _change(next(path for path in entries if "migration" in path.name), lambda text: text.replace("once", "1 time"))
    next(path for path in entries if "postgres" in path.name).unlink()
    entries[0].with_name("rooms.md").write_text("Room 7 has no projector.\n", encoding="utf-8")
    return ["edit", *PROJECT]


def forget(home: Path, sessions: Path) -> list[str]:
    _filled(sessions)
    return ["forget", FORGOTTEN, "--yes", *PROJECT]


def upgrade(home: Path, sessions: Path) -> list[str]:
    """A database with the tables of the first migration, which opening it brings up to date."""
    _filled(sessions)
    old, config = home / "old.db", Config()
    config.set_main_option("script_location", str(Path(store.__file__).with_name("migrations")))
    engine = create_engine(f"sqlite:///{old}")
    with engine.begin() as config.attributes["connection"]:
        command.upgrade(config, "0001")
    engine.dispose()
    with closing(sqlite3.connect(old, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        database.execute("ATTACH ? AS new", [str(home / FILE)])
        for (table,) in database.execute("SELECT name FROM main.sqlite_master WHERE type = 'table'").fetchall():
            if not table.startswith(("alembic", "sqlite")):
                columns = ", ".join(f'"{row[1]}"' for row in database.execute(f"PRAGMA main.table_info({table})"))
                database.execute(f"INSERT INTO main.{table} SELECT {columns} FROM new.{table}")
    old.replace(home / FILE)
    return ["rebuild", *PROJECT]


def restore(home: Path, sessions: Path) -> list[str]:
    """It copies one store over another, as `carry migrate` does."""
    _filled(sessions)
    _do("backup", str(sessions / "backup.zip"))
    _do("remember", "Meetings end five minutes before the hour.", *PROJECT)
    return ["backup", "--restore", "--replace", str(sessions / "backup.zip")]


SCENES = {scene.__name__: scene for scene in (ingest, edit, forget, upgrade, restore)}


def environment(user: Path, home: Path) -> dict[str, str]:
    return {"PATH": os.defpath, "HOME": str(user), "CARRY_HOME": str(home), "EDITOR": "true"}


def _filled(sessions: Path) -> None:
    shutil.copytree(EXAMPLE, sessions)
    _do("ingest", str(sessions), *PROJECT)
    (tree,) = Path(os.environ["CARRY_HOME"], "projects").iterdir()
    _change(tree / "instructions/AGENTS.md", lambda text: text + "Answer in British English.\n")
    for name in ("release", "triage"):
        (tree / "skills" / name).mkdir()
        skill = f"---\nname: {name}\ndescription: How we {name}.\n---\nAsk first.\n"
        (tree / "skills" / name / "SKILL.md").write_text(skill, encoding="utf-8")
    _do("remember", ACKNOWLEDGED, *PROJECT)
    _do("search", "rooms", *PROJECT)


def _do(*arguments: str) -> None:
    if (ending := carry(arguments)).status:
        raise RuntimeError(ending.output)


def _change(path: Path, how: Callable[[str], str]) -> None:
    text = path.read_text(encoding="utf-8")
    if how(text) == text:
        raise RuntimeError(f"The edit of {path} changes nothing.")
    path.write_text(how(text), encoding="utf-8")
