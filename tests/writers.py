"""Authors and files for the tests of the tree."""

from carryforward.entries.entry import Author
from carryforward.kinds import Authority

AGENT = Author(Authority.AGENT, door="mcp")
SKILL_PATH = "skills/cut-release/SKILL.md"
SKILL = "---\nname: cut-release\ndescription: Cuts a release. Use when asked to tag one.\n---\n1. Run make dist.\n"


def active(memory):
    return sorted(entry.text for entry in memory.entries() if entry.status == "active")


def holding(memory, words):
    return next(entry for entry in memory.entries() if words in entry.text)


def change(path, old, new):
    """As an editor would."""
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def line_with(path, words):
    return next(line + "\n" for line in path.read_text(encoding="utf-8").split("\n") if words in line)


def briefed(memory):
    return sorted(entry.text for entry in memory.brief().items)
