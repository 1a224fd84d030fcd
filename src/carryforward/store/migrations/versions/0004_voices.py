"""Whose a transcript's prompts are, and which projects have to be screened again."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("transcripts", sa.Column("voice", _TEXT, nullable=False, server_default=""))
    op.create_table("unscreened", sa.Column("project", _TEXT, sa.ForeignKey("projects.id"), primary_key=True))
    op.execute("INSERT INTO unscreened (project) SELECT id FROM projects")
