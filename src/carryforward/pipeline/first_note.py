"""Writes the note for a session's first prompt, which a hook gives it on standard input.

Run as `python -m carryforward.pipeline.first_note HOME FOLDER BYTES`. It prints the note's text and refs, as JSON.
"""

import json
import sys
from contextlib import closing
from pathlib import Path

from carryforward.pipeline import finding
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.fence import unfenced

_BYTES_A_TOKEN = 4


def first_note(home: Path, folder: Path, task: str, room: int) -> tuple[str, list[str]]:
    """No text where nothing in the past fits the task."""
    with closing(Workspace.open(home=home, folder=folder)) as space:
        note = finding.note(space, task, min(finding.BUDGET, room // _BYTES_A_TOKEN))
    return unfenced(note.text) if note.refs else "", note.refs


if __name__ == "__main__":
    print(json.dumps(first_note(Path(sys.argv[1]), Path(sys.argv[2]), json.load(sys.stdin), int(sys.argv[3]))))
