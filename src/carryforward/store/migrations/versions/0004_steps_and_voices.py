"""The journal in steps, whose a transcript's prompts are, and which projects have to be screened again."""

import json
from collections import defaultdict

import sqlalchemy as sa
from alembic import op

from carryforward.store.migrations.into_steps import OLD_TYPES, Converter

revision = "0004"
down_revision = "0003"

_TEXT = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.add_column("transcripts", sa.Column("voice", _TEXT, nullable=False, server_default=""))
    op.create_table("unscreened", sa.Column("project", _TEXT, sa.ForeignKey("projects.id"), primary_key=True))
    op.execute("INSERT INTO unscreened (project) SELECT id FROM projects")
    op.execute("DELETE FROM derived WHERE name = 'Horizon'")
    _journal_into_steps(op.get_bind())


def _journal_into_steps(connection: sa.Connection) -> None:
    """Each row keeps its number, by which a laptop knows what it has sent."""
    journal = sa.table("journal", *map(sa.column, ("seq", "project", "type", "body")))
    converters: dict[str, Converter] = defaultdict(Converter)
    for row in connection.execute(sa.select(journal).where(journal.c.type.in_(OLD_TYPES)).order_by("seq")).all():
        old = json.loads(row.body)
        kind, body = converters[row.project].converted(row.type, old)
        if (kind, body) != (row.type, old):
            text = json.dumps(body, ensure_ascii=False, separators=(",", ":"))
            connection.execute(journal.update().where(journal.c.seq == row.seq).values(type=kind, body=text))
