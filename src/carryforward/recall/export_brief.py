"""Writes the brief into an instruction file, for agents that have no hooks."""

import re
from pathlib import Path

from carryforward.agents.settings import SettingsFile
from carryforward.claims.claim import On, Scope
from carryforward.entries.entry import Entry
from carryforward.entries.imported import is_imported
from carryforward.errors import CarryError
from carryforward.hook.conditions import BRANCH
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, exported, standing
from carryforward.recall.brief import Brief, Loaded, sections

BEGIN = "<!-- carryforward:begin Written by `carry export --agents-md`, which replaces this block. -->"
END = "<!-- carryforward:end -->"
_MARK = re.compile(r"<!-- carryforward:(begin|end)\b[^\n]{0,200}?-->")


def export_brief(space: Workspace, path: Path) -> Brief:
    """All that is outside the block stays as it is, to the byte."""
    entries = list(filter(_can_be_committed, space.entries()))
    file, brief = SettingsFile(path), briefing.brief(space, entries, Loaded((path.name,)))
    parts = {title: [exported.line(one.text) for one in held] for title, held in sections(brief).items()}
    parts["Instructions"] = list(map(exported.defused, standing.instructions(write_log.files(space))))
    text = file.before or ""
    newline = "\r\n" if "\r\n" in text else "\n"
    lines = [BEGIN, *(row for title, rows in parts.items() if rows for row in ("", f"## {title}", "", *rows)), "", END]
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
        space.refresh()  # so that the next session is not given these lines twice
    return brief


def _can_be_committed(entry: Entry) -> bool:
    """Others will read it, on any branch and for months, with no mark to warn them."""
    is_the_projects = entry.scope is Scope.PROJECT and not entry.owner
    is_the_persons = (entry.authority.has_person or bool(entry.kept)) and not is_imported(entry)
    is_bounded = entry.kind.is_meant_to_end or any(end.on in (On.DATE, On.BRANCH) for end in entry.expires_when)
    is_for_a_branch = any(trigger.startswith(BRANCH) for trigger in entry.bring_when)
    is_in_doubt = entry.conflicts_with or entry.doubted_by
    return is_the_projects and is_the_persons and not (is_bounded or is_for_a_branch or is_in_doubt)
