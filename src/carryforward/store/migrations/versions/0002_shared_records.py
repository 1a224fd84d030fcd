"""Records that reach across projects: what is said of the person, requests to forget, and tombstones."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "derived",
        sa.Column("project", _TEXT, sa.ForeignKey("projects.id"), nullable=False, primary_key=True),
        sa.Column("name", _TEXT, nullable=False, primary_key=True),
        sa.Column("body", _TEXT, nullable=False),
    )
    op.create_index("journal_by_type", "journal", ["type"])
