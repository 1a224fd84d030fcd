"""The first format."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def _text(name: str, *, key: bool = False) -> sa.Column[str]:
    return sa.Column(name, _TEXT, nullable=False, primary_key=key)


def _project(*, key: bool = False) -> sa.Column[str]:
    return sa.Column("project", _TEXT, sa.ForeignKey("projects.id"), nullable=False, primary_key=key)


def _transcript() -> sa.Column[int]:
    return sa.Column("transcript", sa.Integer, sa.ForeignKey("transcripts.id", ondelete="CASCADE"), primary_key=True)


def _log(name: str, *columns: str) -> None:
    seq = sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True)
    op.create_table(name, seq, _project(), *map(_text, columns), sqlite_autoincrement=True)
    op.create_index(f"{name}_by_project", name, ["project", "seq"])


def upgrade() -> None:
    op.create_table(
        "projects",
        _text("id", key=True),
        _text("name"),
        sa.Column("excluded", sa.Boolean, nullable=False),
        sa.UniqueConstraint("name"),
    )
    op.create_table("aliases", _text("alias", key=True), _project())
    op.create_table(
        "transcripts",
        sa.Column("id", sa.Integer, primary_key=True),
        _project(),
        *map(_text, ["name", "session_id", "source", "format"]),
        sa.Column("started", _TEXT),
        sa.Column("live", sa.Boolean, nullable=False),
        sa.UniqueConstraint("project", "name"),
        sqlite_autoincrement=True,
    )
    op.create_index("transcripts_by_session", "transcripts", ["project", "session_id"])
    first_line = sa.Column("first_line", sa.Integer, primary_key=True)
    op.create_table("chunks", _transcript(), first_line, sa.Column("data", sa.LargeBinary, nullable=False))
    _log("journal", "type", "body")
    op.create_table("sources", _text("path", key=True), _project(key=True), _text("stamp"), _text("problem"))
    op.create_table("digests", _transcript(), _text("version"), sa.Column("data", sa.LargeBinary, nullable=False))
    op.create_table("entries", _project(key=True), _text("id", key=True), sa.Column("key", _TEXT), _text("body"))
    op.create_index("entries_by_key", "entries", ["project", "key"])
    _log("changes", "subject", "name")
