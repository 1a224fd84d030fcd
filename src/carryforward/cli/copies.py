"""Says what `backup` and `migrate` did."""

from typing import TYPE_CHECKING

from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.upkeep.backups import Copied


def copied(moved: "Copied") -> str:
    rows = moved.rows
    what = f"{count(rows['transcripts'], 'transcript')} and {count(rows['entries'], 'entry', 'entries')}"
    return f"Copied {what} to {moved.target}. All {sum(rows.values()):,} rows were read back, and match."
