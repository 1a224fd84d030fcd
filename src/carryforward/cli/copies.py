"""Says what `backup` and `migrate` did."""

from typing import TYPE_CHECKING

from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.pipeline.upkeep.backups import Moved


def copied(moved: "Moved") -> str:
    rows = moved.rows
    what = f"{count(rows['transcripts'], 'transcript')} and {count(rows['entries'], 'entry', 'entries')}"
    return f"Copied {what} to {moved.target}. All {sum(rows.values()):,} rows were read back, and match."
