"""Writes the brief into an instruction file, for agents that have no hooks."""

import re
from pathlib import Path

from carryforward.agents.settings import SettingsFile
from carryforward.claims.claim import Scope
from carryforward.errors import CarryError
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing
from carryforward.recall.brief import Brief

BEGIN = "<!-- carryforward:begin Written by `carry export --agents-md`, which replaces this block. -->"
END = "<!-- carryforward:end -->"
_MARK = re.compile(r"<!-- carryforward:(begin|end)\b[^\n]{0,200}?-->")


def export_brief(space: Workspace, path: Path) -> Brief:
    """All that is outside the block stays as it is, to the byte."""
    # The file is likely to be committed, so what is about the person stays out of it.
    entries = [entry for entry in space.entries() if entry.scope is Scope.PROJECT]
    file, brief = SettingsFile(path), briefing.brief(space, entries, [path.name])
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
