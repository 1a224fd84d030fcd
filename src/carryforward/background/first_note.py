"""Writes the note for a session's first prompt, which a hook gives it on standard input.

Run as `python -m carryforward.background.first_note HOME FOLDER BYTES`. It prints the note's text and refs, as JSON.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from carryforward.recall import quick
from carryforward.recall.fence import unfenced
from carryforward.recall.notes.note import BUDGET, Note

_BYTES_A_TOKEN = 4


def first_note(home: Path, folder: Path, task: str, room: int) -> tuple[str, list[str]]:
    """No text where nothing in the past fits the task."""
    budget = min(BUDGET, room // _BYTES_A_TOKEN)
    note = quick.note(home, folder, task, budget) or _from_the_store(home, folder, task, budget)
    return unfenced(note.text) if note.refs else "", note.refs


def _from_the_store(home: Path, folder: Path, task: str, budget: int) -> Note:
    from carryforward.opening import open_project
    from carryforward.recall import finding

    with closing(open_project(home=home, folder=folder)) as space:
        return finding.note(space, task, budget)


if __name__ == "__main__":
    print(json.dumps(first_note(Path(sys.argv[1]), Path(sys.argv[2]), json.load(sys.stdin), int(sys.argv[3]))))
