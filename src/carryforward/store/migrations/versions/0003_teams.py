"""Teams: who owns a row, tokens, and the queue."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("transcripts", sa.Column("owner", _TEXT, nullable=False, server_default=""))
    op.add_column("transcripts", sa.Column("by_agent", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("transcripts", sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("entries", sa.Column("owner", _TEXT))
    op.add_column("journal", sa.Column("owner", _TEXT))
    op.add_column("journal", sa.Column("receipt", _TEXT))
    op.create_index("journal_by_receipt", "journal", ["receipt"])
    op.create_table(
        "tokens",
        sa.Column("id", _TEXT, primary_key=True),
        sa.Column("hash", _TEXT, nullable=False, unique=True),
        sa.Column("revoked", sa.Boolean, nullable=False),
        sa.Column("body", _TEXT, nullable=False),
    )
    op.create_table(
        "jobs",
        sa.Column("seq", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("project", _TEXT, sa.ForeignKey("projects.id"), nullable=False),
        sa.Column("due", sa.Double, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_index("jobs_by_project", "jobs", ["project", "seq"])
