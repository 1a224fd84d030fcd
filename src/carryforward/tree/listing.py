"""What each folder holds, in a line each, so that a reader can walk down without opening anything."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct

from carryforward.entries import paths
from carryforward.entries.entry import Entry
from carryforward.entries.history import History
from carryforward.recall import standing
from carryforward.text import count, shorten

_LENGTH = 110
_FOOTER = "<!-- carry writes this list anew. Edit the files that it names. -->"
_TOP = {
    paths.INDEX: "the brief that each session opens with",
    paths.INSTRUCTIONS: "what the agent must always do, in AGENTS.md and tools.json",
    paths.SKILLS: "how to do a recurring job, in NAME/SKILL.md",
    paths.KNOWLEDGE: "what is true, in DOMAIN/TOPIC/SUBTOPIC/NAME.md",
    paths.SESSIONS: "what happened; read-only",
}


class Listed(Struct, frozen=True):
    path: str
    is_folder: bool
    summary: str
    entry: str = ""  # its id, where the file is an entry's

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2] + "/" * self.is_folder


def folders(entries: Sequence[Entry], files: Mapping[str, str]) -> dict[str, list[Listed]]:
    """Every folder but sessions/. The top is the empty path."""
    found: dict[str, list[Listed]] = {top: [] for top in (paths.INSTRUCTIONS, paths.SKILLS, paths.KNOWLEDGE)}
    below: dict[str, list[Listed]] = defaultdict(list)
    ranked = sorted((entry for entry in entries if entry.file), key=lambda entry: (-entry.carry_value, entry.id))
    items = [Listed(entry.file, False, _gist(entry), entry.id) for entry in ranked]
    for item in [*items, *(Listed(path, False, standing.gist(path, text)) for path, text in files.items())]:
        folder = item.path.rpartition("/")[0]
        found.setdefault(folder, []).append(item)
        while "/" in folder:
            below[folder].append(item)
            folder = folder.rpartition("/")[0]
    for folder, held in below.items():
        best = next((item for item in held if paths.skill_of(item.path)), held[0])
        size = count(len(held), "entry", "entries") + (", such as" if len(held) > 1 else ":") if best.entry else ""
        found.setdefault(folder.rpartition("/")[0], []).append(Listed(folder, True, f"{size} {best.summary}".strip()))
    listed = {folder: sorted(held, key=lambda item: (not item.is_folder, item.path)) for folder, held in found.items()}
    return {"": [Listed(name, name != paths.INDEX, summary) for name, summary in _TOP.items()], **listed}


def sessions(history: History) -> list[Listed]:
    """Newest first, each with the person's opening words."""
    return [
        Listed(
            f"{paths.SESSIONS}/{one.name}", True, shorten(one.turns[0].span.quote, _LENGTH) if one.turns else "no turn"
        )
        for one in reversed(history.sessions)
    ]


def lines(items: Sequence[Listed]) -> str:
    return "".join(f"- {item.name}: {item.summary}\n" for item in items) or "Nothing yet.\n"


def page(folder: str, items: Sequence[Listed]) -> str:
    about = f": {_TOP[folder]}" if folder in _TOP else ""
    return f"# {folder}/{about}\n\n{lines(items)}\n{_FOOTER}\n"


def is_ours(text: str) -> bool:
    return _FOOTER in text


def _gist(entry: Entry) -> str:
    return shorten(entry.text, _LENGTH) + ("" if entry.authority.has_person else f" ({entry.authority})")
