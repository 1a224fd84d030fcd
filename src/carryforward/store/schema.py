"""The tables as they are today. A change here needs a migration, and a test checks that the two agree.

A migration that adds the projects to `unscreened` has their stored text checked again, as if it were coming in.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    UniqueConstraint,
    false,
)

REVISION = "0004"
metadata = MetaData()
_SERIAL = BigInteger().with_variant(Integer, "sqlite")


class _Text(TypeDecorator[str]):
    """Text that both engines take, and sort alike. PostgreSQL refuses a NUL, which a session's id could hold."""

    impl = Text().with_variant(Text(collation="C"), "postgresql")
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "\ufffd")


def _project(*, primary_key: bool = False) -> Column[str]:
    return Column("project", _Text, ForeignKey("projects.id"), nullable=False, primary_key=primary_key)


def _transcript() -> Column[int]:
    return Column("transcript", Integer, ForeignKey("transcripts.id", ondelete="CASCADE"), primary_key=True)


# The truth.

projects = Table(
    "projects",
    metadata,
    Column("id", _Text, primary_key=True),
    Column("name", _Text, nullable=False, unique=True),
    Column("excluded", Boolean, nullable=False),
)
aliases = Table("aliases", metadata, Column("alias", _Text, primary_key=True), _project())
transcripts = Table(
    "transcripts",
    metadata,
    Column("id", Integer, primary_key=True),
    _project(),
    Column("name", _Text, nullable=False),
    Column("session_id", _Text, nullable=False),
    Column("source", _Text, nullable=False),
    Column("format", _Text, nullable=False),
    Column("started", _Text),  # ISO 8601 in UTC, which sorts and reads alike on both engines
    Column("live", Boolean, nullable=False),
    Column("owner", _Text, nullable=False, server_default=""),
    Column("by_agent", Boolean, nullable=False, server_default=false()),
    Column("shared", Boolean, nullable=False, server_default=false()),
    Column("voice", _Text, nullable=False, server_default=""),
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
    Column("seq", _SERIAL, primary_key=True),
    _project(),
    Column("type", _Text, nullable=False),
    Column("body", _Text, nullable=False),
    Column("owner", _Text),  # null where the whole team may read it
    Column("receipt", _Text),
    Index("journal_by_receipt", "receipt"),
    Index("journal_by_project", "project", "seq"),
    Index("journal_by_type", "type"),
    sqlite_autoincrement=True,
)
tokens = Table(
    "tokens",
    metadata,
    Column("id", _Text, primary_key=True),
    Column("hash", _Text, nullable=False, unique=True),
    Column("revoked", Boolean, nullable=False),
    Column("body", _Text, nullable=False),
)
# A row says that an earlier release took in the project's text, and that today's checks have not been over it.
unscreened = Table("unscreened", metadata, _project(primary_key=True))

# Derived: all of it can be made again from the tables above.

sources = Table(
    "sources",
    metadata,
    Column("path", _Text, primary_key=True),
    _project(primary_key=True),
    Column("stamp", _Text, nullable=False),
    Column("problem", _Text, nullable=False),
)
digests = Table(
    "digests",
    metadata,
    _transcript(),
    Column("version", _Text, nullable=False),
    Column("data", LargeBinary, nullable=False),
)
entries = Table(
    "entries",
    metadata,
    _project(primary_key=True),
    Column("id", _Text, primary_key=True),
    Column("key", _Text),
    Column("body", _Text, nullable=False),
    Column("owner", _Text),  # null where the whole team may see it
    Index("entries_by_key", "project", "key"),
)
derived = Table(
    "derived",
    metadata,
    _project(primary_key=True),
    Column("name", _Text, primary_key=True),
    Column("body", _Text, nullable=False),
)
# Says what changed and never how, so it holds no text that would have to be forgotten.
changes = Table(
    "changes",
    metadata,
    Column("seq", _SERIAL, primary_key=True),
    _project(),
    Column("subject", _Text, nullable=False),  # "entry" or "transcript"
    Column("name", _Text, nullable=False),
    Index("changes_by_project", "project", "seq"),
    sqlite_autoincrement=True,
)
# A row says that a project has to be consolidated.
jobs = Table(
    "jobs",
    metadata,
    Column("seq", _SERIAL, primary_key=True),
    _project(),
    Column("due", Double, nullable=False),  # in seconds since 1970
    Index("jobs_by_project", "project", "seq"),
    sqlite_autoincrement=True,
)
