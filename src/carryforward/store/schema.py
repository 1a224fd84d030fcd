"""The tables as they are today. A change here needs a migration, and a test checks that the two agree."""

from sqlalchemy import (
    Boolean,
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

REVISION = "0002"
metadata = MetaData()


def _project(*, primary_key: bool = False) -> Column[str]:
    return Column("project", Text, ForeignKey("projects.id"), nullable=False, primary_key=primary_key)


def _transcript() -> Column[int]:
    return Column("transcript", Integer, ForeignKey("transcripts.id", ondelete="CASCADE"), primary_key=True)


# The truth.

projects = Table(
    "projects",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("excluded", Boolean, nullable=False),
)
aliases = Table("aliases", metadata, Column("alias", Text, primary_key=True), _project())
transcripts = Table(
    "transcripts",
    metadata,
    Column("id", Integer, primary_key=True),
    _project(),
    Column("name", Text, nullable=False),
    Column("session_id", Text, nullable=False),
    Column("source", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("started", Text),  # ISO 8601 in UTC, which sorts and reads alike on both engines
    Column("live", Boolean, nullable=False),
    UniqueConstraint("project", "name"),
    Index("transcripts_by_session", "project", "session_id"),
    sqlite_autoincrement=True,
)
chunks = Table(
    "chunks",
    metadata,
    _transcript(),
    Column("first_line", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
journal = Table(
    "journal",
    metadata,
    Column("seq", Integer, primary_key=True),
    _project(),
    Column("type", Text, nullable=False),
    Column("body", Text, nullable=False),
    Index("journal_by_project", "project", "seq"),
    Index("journal_by_type", "type"),
    sqlite_autoincrement=True,
)

# Derived: all of it can be made again from the tables above.

sources = Table(
    "sources",
    metadata,
    Column("path", Text, primary_key=True),
    _project(primary_key=True),
    Column("stamp", Text, nullable=False),
    Column("problem", Text, nullable=False),
)
digests = Table(
    "digests",
    metadata,
    _transcript(),
    Column("version", Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
entries = Table(
    "entries",
    metadata,
    _project(primary_key=True),
    Column("id", Text, primary_key=True),
    Column("key", Text),
    Column("body", Text, nullable=False),
    Index("entries_by_key", "project", "key"),
)
derived = Table(
    "derived",
    metadata,
    _project(primary_key=True),
    Column("name", Text, primary_key=True),
    Column("body", Text, nullable=False),
)
# Says what changed and never how, so it holds no text that would have to be forgotten.
changes = Table(
    "changes",
    metadata,
    Column("seq", Integer, primary_key=True),
    _project(),
    Column("subject", Text, nullable=False),  # "entry" or "transcript"
    Column("name", Text, nullable=False),
    Index("changes_by_project", "project", "seq"),
    sqlite_autoincrement=True,
)
