"""What every session is given of instructions/ and skills/, under budgets of their own."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache

from carryforward.entries import front_matter, paths
from carryforward.errors import InvalidError
from carryforward.text import count, fingerprint, one_line, shorten, tokens

INSTRUCTION_TOKENS, SKILL_TOKENS = 500, 300
_BYTES_A_TOKEN = 5  # so that in any script both fit inside a client's cap, beside the brief
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
_HEADING = re.compile(r"^#{1,6}\s++(.*?):?$")
_BULLET = re.compile(r"^(\s*)[*+•](?=\s)")
_DESCRIPTION = 200
_HEADER = "<!-- Every session is given the lines below. Revision {} -->\n"
_REVISION = re.compile(r"^<!--.{0,200}\bRevision (\w{1,64})\s{0,20}-->[ \t]*\n?", re.MULTILINE)


def sections(files: Mapping[str, str]) -> str:
    """As injected."""
    orders, skills = instructions(files), [f"- {name}: {gist(path, files[path])}" for name, path in _skills(files)]
    parts = [
        _section("Instructions that the person approved", orders, INSTRUCTION_TOKENS, paths.INSTRUCTIONS),
        _section("Skills; to use one, first run `carry show skills/NAME/SKILL.md`", skills, SKILL_TOKENS, paths.SKILLS),
    ]
    return "\n\n".join(filter(None, parts))


def instructions(files: Mapping[str, str]) -> list[str]:
    """Without blank lines, comments or headings of their own, since they are one section of the brief."""
    lines = _COMMENT.sub("", files.get(paths.AGENTS, "")).splitlines()
    plain = [_BULLET.sub(r"\1-", _HEADING.sub(r"\1:", line.rstrip())) for line in lines]
    return [line.rstrip() for line in plain if line.strip()] + _tools(files.get(paths.TOOLS, ""))


def with_revision(text: str) -> str:
    """AGENTS.md as it is on disk."""
    return _HEADER.format(fingerprint(text)) + text


def without_revision(text: str) -> tuple[str, str]:
    found = _REVISION.search(text)
    return (text[: found.start()] + text[found.end() :], found[1]) if found else (text, "")


def overflow(files: Mapping[str, str]) -> int:
    """How many lines of the instructions no session is given."""
    lines = instructions(files)
    return len(lines) - len(fitting(lines, INSTRUCTION_TOKENS))


def fitting(lines: Sequence[str], budget: int) -> Sequence[str]:
    spent = 0
    for number, line in enumerate(lines):
        spent += max(tokens(line), len(line.encode()) // _BYTES_A_TOKEN) + 1
        if spent > budget:
            return lines[:number]
    return lines


@lru_cache(maxsize=500)
def gist(path: str, text: str) -> str:
    if paths.skill_of(path):
        with suppress(InvalidError):  # forgetting a word can break a file that was valid
            return shorten(str(front_matter.split(text).fields.get("description", "")), _DESCRIPTION)
    if path == paths.TOOLS:
        return count(len(_tools(text)), "tool")
    return f"{count(len(text.splitlines()), 'line')}: {shorten(text, _DESCRIPTION // 3)}"


def _skills(files: Mapping[str, str]) -> list[tuple[str, str]]:
    return [(name, path) for path in files if (name := paths.skill_of(path))]


def _tools(text: str) -> list[str]:
    try:
        tools = [(one["name"], one.get("command"), one["description"]) for one in json.loads(text)["tools"]]
    except (ValueError, KeyError):
        return []
    return [one_line(f"- Tool {name}{f' (`{run}`)' if run else ''}: {about}") for name, run, about in tools]


def _section(title: str, lines: Sequence[str], budget: int, folder: str) -> str:
    shown = fitting(lines, budget)
    rest = [f"{count(len(lines) - len(shown), 'more line')} did not fit; see `carry show {folder}/`."]
    return "\n".join([f"## {title}", *shown, *(rest if len(shown) < len(lines) else [])]) if lines else ""
