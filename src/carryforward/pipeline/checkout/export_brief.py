"""Writes the brief into an instruction file, for agents that have no hooks."""

import re
from pathlib import Path

from carryforward.clients.settings import File
from carryforward.pipeline.reads import briefing
from carryforward.pipeline.workspace import Workspace
from carryforward.recall.brief import Brief
from carryforward.records.claim import Scope
from carryforward.records.errors import CarryError

BEGIN = "<!-- carryforward:begin Written by `carry export --agents-md`, which replaces this block. -->"
END = "<!-- carryforward:end -->"
_MARK = re.compile(r"<!-- carryforward:(begin|end)\b[^\n]{0,200}?-->")


def export_brief(space: Workspace, path: Path) -> Brief:
    """All that is outside the block stays as it is, to the byte."""
    # The file is likely to be committed, so what is about the person stays out of it.
    entries = [entry for entry in space.entries() if entry.scope is Scope.PROJECT]
    file, brief = File(path), briefing.brief(space, entries, [path.name])
    text = file.before or ""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [BEGIN, *brief.text.replace("<!--", "‹!--").splitlines(), END]
    marks = list(_MARK.finditer(text))
    if [mark[1] for mark in marks] == ["begin", "end"]:
        file.after = text[: marks[0].start()] + newline.join(lines) + text[marks[1].end() :]
    elif marks:
        line = text.count("\n", 0, marks[-1].start()) + 1
        raise CarryError(f"{path}:{line}: there should be one carryforward:begin, then one carryforward:end.")
    else:
        gap = "" if not text else newline if text.endswith("\n") else newline * 2
        file.after = text + gap + newline.join(lines) + newline
    if file.changed:
        file.save()
    return brief
