"""Where Claude Code, Codex and Gemini CLI keep memories of their own, and which lines of them are a project's."""

import os
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from carryforward import watchlist
from carryforward.agents import claude, codex, gemini
from carryforward.agents.places import files, json_in, text_in
from carryforward.own_words import without_recalled
from carryforward.transcripts.formats.instructions import rules
from carryforward.transcripts.values import text_at

INDEX = "MEMORY.md"
_SENT_LINES = 200  # of Claude Code's index
_LARGEST_FILE = 2**21
_PRIVATE = re.compile(r"<private>.*?(?:</private>|\Z)", re.DOTALL | re.IGNORECASE)
_POINTER = re.compile(r"\[[^\]]{0,200}\]\(([^)]{1,200}\.md)\)[\s:—–-]*")
_SEQUEL = re.compile(r"(?:Why|How to apply):")
_GROUP = re.compile(r"^(?=# Task Group:)", re.MULTILINE)
_APPLIES_TO = re.compile(r"^applies_to: *cwd=([^;\n]*)", re.MULTILINE)
_BETWEEN_FOLDERS = re.compile(r"(?:,| and| or) +(?:cwd=)?")
# The rest of a group is bookkeeping: its tasks, their logs, and words to search for.
_LEARNED = re.compile(r"^## (?!Task\b).*\n((?:(?!#{1,2} |### (?:keywords|rollout)).*\n?)*)", re.MULTILINE)
_TASK_MARKS = re.compile(r"(?: ?\[Task \d+\])+")


class Source(Struct, frozen=True):
    client: str
    path: Path
    is_ours: bool = True  # or else it is about all projects, with nothing to tell them apart by
    is_sent: bool = False  # the agent is given it as a session opens


def sources(folders: Sequence[Path]) -> list[Source]:
    """For a project's working folders, the main one first. A file that is not there yet may be among them."""
    return list(dict.fromkeys([*_of_claude(folders), *_of_codex(), *_of_gemini(folders)]))


def sent(source: Source) -> str:
    text = _text(source.path) if source.is_sent else ""
    return "\n".join(text.split("\n")[:_SENT_LINES]) if source.client == "claude" else text


def parts(source: Source, is_ours: Callable[[Path], bool]) -> list[str]:
    """The project's share of a file. Each part is taken or left whole."""
    text = _text(source.path) if source.is_ours else ""
    if source.client != "codex":
        return [text]
    return [group for group in _GROUP.split(text) if _applies(group, is_ours)]


def lines(source: Source, part: str) -> list[str]:
    """Each paragraph and list item."""
    part = _PRIVATE.sub("", without_recalled(part))
    if source.client == "codex":
        part = _TASK_MARKS.sub("", "\n".join(_LEARNED.findall(part)))
    found: list[str] = []
    for _, rule in rules(part + "\n"):
        line = rule.replace("**", "")
        if pointer := _POINTER.match(line):
            # The file that it points at says the same, and in full.
            line = "" if os.path.isfile(source.path.parent / pointer[1]) else line[pointer.end() :]  # noqa: PTH113
        if found and _SEQUEL.match(line):
            found[-1] += f" {line}"
        elif line:
            found.append(line)
    return found


def _text(path: Path) -> str:
    try:
        return text_in(path) if path.is_file() and path.stat().st_size <= _LARGEST_FILE else ""
    except OSError:
        return ""


def _of_claude(folders: Sequence[Path]) -> Iterator[Source]:
    # Not the repository's settings.json: a clone could name any folder of this machine.
    local, everywhere = json_in(folders[0] / ".claude/settings.local.json"), json_in(claude.home() / "settings.json")
    switches = [one.get("autoMemoryEnabled") for one in (local, everywhere) if isinstance(one, dict)]
    is_on = False not in switches and watchlist.variable("CLAUDE_CODE_DISABLE_AUTO_MEMORY") != "1"
    own = text_at(local, "autoMemoryDirectory")
    if moved := own or text_at(everywhere, "autoMemoryDirectory"):
        places = [folders[0] / os.path.expanduser(moved)]  # noqa: PTH111 (it never raises)
    else:
        places = [claude.home() / "projects" / re.sub(r"[^a-zA-Z0-9]", "-", str(one)) / "memory" for one in folders]
    is_ours = bool(own) or not moved
    for place in places:
        yield Source("claude", place / INDEX, is_ours, is_on and place == places[0])
        yield from (Source("claude", path) for path in files(place, "*.md") if is_ours and path.name != INDEX)


def _of_codex() -> Iterator[Source]:
    try:
        features = tomllib.loads(text_in(codex.home() / "config.toml")).get("features")
    except tomllib.TOMLDecodeError:
        features = None
    is_on = isinstance(features, dict) and features.get("memories") is True
    yield Source("codex", codex.home() / "memories" / INDEX)
    yield Source("codex", codex.home() / "memories" / "memory_summary.md", is_ours=False, is_sent=is_on)


def _of_gemini(folders: Sequence[Path]) -> Iterator[Source]:
    for marker in files(gemini.home(), "tmp/*/.project_root"):
        if (root := Path(text_in(marker).strip())) in folders:
            for path in files(marker.parent, "memory/*.md"):
                yield Source("gemini", path, is_sent=path.name == INDEX and root == folders[0])


def _applies(group: str, is_ours: Callable[[Path], bool]) -> bool:
    """A group that is also about another project's folder is left out. One that is gone may have been a worktree."""
    named = _APPLIES_TO.search(group)
    folders = [Path(name.strip("` ")) for name in _BETWEEN_FOLDERS.split(named[1])] if named else []
    others = [folder for folder in folders if not is_ours(folder)]
    return len(others) < len(folders) and not any(one.is_absolute() and os.path.isdir(one) for one in others)  # noqa: PTH112
