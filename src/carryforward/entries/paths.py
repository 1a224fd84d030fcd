"""The paths of the tree. Every door's path passes through here, so none leads out of it."""

import re

from carryforward.errors import InvalidError
from carryforward.text import shorten

INDEX, LISTING = "INDEX.md", "README.md"
INSTRUCTIONS, SKILLS, KNOWLEDGE, SESSIONS = "instructions", "skills", "knowledge", "sessions"
AGENTS, TOOLS, SKILL = f"{INSTRUCTIONS}/AGENTS.md", f"{INSTRUCTIONS}/tools.json", "SKILL.md"
DEEPEST = 3  # folders below knowledge/ or a skill
_EXAMPLE = f"{KNOWLEDGE}/project/testing/flaky-login-test.md, {AGENTS}, {TOOLS} or {SKILLS}/cut-release/{SKILL}"
# What every file system takes: no separator, no leading dot, no trailing dot or space.
_NAME = re.compile(r"\w(?:[\w .+@-]{0,78}[\w+@-])?")
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)
_LONGEST_NAME, _LONGEST_PATH = 200, 600  # bytes


def plain(path: str) -> str:
    """Relative to the tree's top, which is the empty path."""
    parts = [part for part in path.strip().split("/") if part not in ("", ".")]
    if ".." in parts:
        raise _refusal(path, "it cannot lead out of the tree")
    if odd := next((part for part in parts if not is_name(part)), None):
        raise _refusal(path, f'"{shorten(odd, 40)}" should be up to 80 letters, digits, spaces and . _ - + @')
    if len("/".join(parts).encode()) > _LONGEST_PATH:
        raise _refusal(path, "it is too long")
    return "/".join(parts)


def is_name(part: str) -> bool:
    return bool(_NAME.fullmatch(part)) and not _WINDOWS_DEVICE.fullmatch(part) and len(part.encode()) <= _LONGEST_NAME


def writable(path: str) -> str:
    """The path of an entry, an instruction file or a skill's file."""
    path = plain(path)
    top, *rest = path.split("/")
    if top == SESSIONS:
        raise _refusal(path, "sessions/ is a record of what happened, and cannot be changed")
    if path == INDEX or is_listing(path):
        raise _refusal(path, "this file is made from the others, so write to one of those")
    if top == INSTRUCTIONS and path not in (AGENTS, TOOLS):
        raise _refusal(path, "instructions/ holds AGENTS.md and tools.json, and nothing else")
    if top == SKILLS and not 2 <= len(rest) <= DEEPEST + 2:
        raise _refusal(path, f"a skill is a folder with a {SKILL} in it")
    if top == KNOWLEDGE and not (path.endswith(".md") and 1 <= len(rest) <= DEEPEST + 1):
        raise _refusal(path, "an entry is a .md file, at most as deep as knowledge/DOMAIN/TOPIC/SUBTOPIC/")
    if top == KNOWLEDGE and any(part.lower().endswith(".md") for part in rest[:-1]):
        raise _refusal(path, "only a file's name can end in .md")
    if top not in (INSTRUCTIONS, SKILLS, KNOWLEDGE):
        raise _refusal(path, "what is true goes in knowledge/, how to do a job in skills/, orders in instructions/")
    return path


def is_entry(path: str) -> bool:
    return path.startswith(f"{KNOWLEDGE}/") and not is_listing(path)


def is_listing(path: str) -> bool:
    """A skill's folder is its author's, and has none."""
    folder, _, name = path.rpartition("/")
    return name.lower() == LISTING.lower() and not folder.startswith(f"{SKILLS}/")


def skill_of(path: str) -> str:
    """The skill's name, where this is its SKILL.md."""
    parts = path.split("/")
    return parts[1] if len(parts) == 3 and parts[0] == SKILLS and parts[2] == SKILL else ""


def _refusal(path: str, cause: str) -> InvalidError:
    return InvalidError("path", cause, _EXAMPLE, path=shorten(path, 120))
