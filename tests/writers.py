"""Authors and files for the tests of the tree."""

from carryforward.records.kinds import Authority
from carryforward.records.writing import Author

AGENT = Author(Authority.AGENT, door="mcp")
SKILL_PATH = "skills/cut-release/SKILL.md"
SKILL = "---\nname: cut-release\ndescription: Cuts a release. Use when asked to tag one.\n---\n1. Run make dist.\n"


def active(memory):
    return sorted(entry.text for entry in memory.entries() if entry.status == "active")


def holding(memory, words):
    return next(entry for entry in memory.entries() if words in entry.text)
