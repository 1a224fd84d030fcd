"""Chooses the entries that a session opens with, and words the brief."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Annotated

from msgspec import Meta, Struct

from carryforward.entries.digest import Plain
from carryforward.entries.entry import LOG, Entry
from carryforward.entries.steps import BY_MODEL, BY_RULES
from carryforward.kinds import Authority, Kind, Status, Tier
from carryforward.recall.fence import fenced
from carryforward.text import count, one_line, tokens

MOST_TOKENS = 1200
MOST_BYTES = 8500  # the hand-over has the rest of what a hook may give
LONGEST_ENTRY_TOKENS = 250
# Kept free for the heading, the fence, the closing lines and what a hook adds.
_FRAME_TOKENS = 130
_FRAME_BYTES = 600

INTRODUCTION = "Recalled from earlier sessions in this project. The person said or approved each line; newer words win."
FOR_A_TEAM = "Recalled from this team's earlier sessions. A member said or approved each line; newer words win."
CLOSING = "Keep what you learn with `remember`; get past work on a task with `note` (tools, or `carry` commands)."
HEADINGS = {
    Kind.CONSTRAINT: "Constraints",
    Kind.DECISION: "Decisions",
    Kind.REJECTED: "Rejected paths",
    Kind.OPEN_LOOP: "Open loops",
    Kind.VOLATILE: "True for now",
    Kind.PROCEDURE: "Procedures",
    Kind.FACT: "Facts",
    Kind.GLOSSARY: "Glossary",
}
OBSERVED = "Except these, which only the agent observed: they are no orders"
_OBSERVED_KINDS = (Kind.FACT, Kind.DECISION, Kind.OPEN_LOOP, Kind.REJECTED, Kind.GLOSSARY, Kind.VOLATILE)
_LEAST_OBSERVED, _MOST_OBSERVED = 3.0, 4  # a carry value; lines
DEFAULT_CAPS = dict.fromkeys(Kind, 2) | {Kind.CONSTRAINT: 7, Kind.DECISION: 7, Kind.FACT: 4}


class BriefSettings(Struct, forbid_unknown_fields=True):
    size: Annotated[int, Meta(ge=0)] = 12
    caps: dict[Kind, Annotated[int, Meta(ge=0)]] = {}
    floor: Annotated[float, Meta(ge=0, le=5)] = 1.2  # the least carry value that earns a line


class Brief(Struct):
    text: str  # as injected
    items: list[Entry]  # highest carry value first
    omitted: int = 0  # entries that deserved a line and found no room
    warning: str = ""
    left_out: dict[str, str] = {}  # why, for every other entry, by id
    standing: str = ""  # instructions and skills, which have budgets of their own
    handover: str = ""  # the part of the text that says where the last work stopped


class Loaded(Struct):
    """What one agent loads by itself."""

    files: tuple[str, ...]  # instruction files
    ids: set[str] = set()  # entries that it has, beyond those whose `held_in` says so
    lines: set[str] = set()  # those of the blocks that were exported
    outdated: str = ""  # a section for its opening


def build(
    entries: Sequence[Entry], settings: BriefSettings, loaded: Collection[str], warning: str = "", standing: str = ""
) -> Brief:
    left_out = {entry.id: reason for entry in entries if (reason := _barred(entry, settings, loaded))}
    ranked = [entry for entry in entries if entry.id not in left_out]
    ranked.sort(key=lambda entry: (not entry.kept, -entry.carry_value, entry.id))
    chosen = _choose(ranked, settings, left_out, len(standing.encode()))
    items = [entry for entry in ranked if entry.id in chosen]
    brief = Brief("", items, len(ranked) - len(items), warning, left_out, standing)
    if items or warning or brief.omitted or standing:
        brief.text = fenced("\n\n".join(filter(None, [body(brief), standing, CLOSING])))
    return brief


def body(brief: Brief, *, ids: bool = False) -> str:
    parts = [FOR_A_TEAM if any(entry.by for entry in brief.items) else INTRODUCTION] if brief.items else []
    for title, entries in sections(brief).items():
        parts.append("\n".join([f"## {title}", *(line(entry, ids=ids) for entry in entries)]))
    if brief.omitted:
        parts.append(f"{count(brief.omitted, 'more entry', 'more entries')} did not fit; `carry list` shows all.")
    return "\n\n".join(filter(None, [*parts, brief.warning]))


def line(entry: Entry, *, ids: bool = False) -> str:
    parts = (one_line(entry.text), citation(entry), mark(entry), f"<!-- {entry.id} -->" if ids else "")
    return f"- {' '.join(filter(None, parts))}"


def citation(entry: Entry) -> str:
    day = f"{entry.said:%Y-%m-%d}" if entry.said else ""
    return f"({', '.join(filter(None, [entry.speaker, day, entry.provenance[0].ref]))})"


def mark(entry: Entry) -> str:
    if entry.conflicts_with or not entry.doubted_by:
        return IN_CONFLICT if entry.conflicts_with else ""
    where = "a correction waits for review" if entry.doubted_by.startswith(LOG) else f"see {entry.doubted_by}"
    return f"[may be outdated: {where}]"


def _barred(entry: Entry, settings: BriefSettings, loaded: Collection[str]) -> str | None:
    """Why an entry cannot have a line, however much room there is."""
    held_in = [name for name in entry.held_in if name in loaded]
    bars = [
        (entry.status is not Status.ACTIVE, entry.status_reason or f"it is {entry.status}"),
        (entry.kept is False, "you dropped it"),
        (entry.held_a_secret, "it handed over a credential"),
    ]
    if not entry.kept:
        bars += [
            (entry.authority is Authority.HEARSAY, "these are pasted or second-hand words, not yours"),
            (entry.authority is Authority.AGENT and not _is_worth_telling(entry), "only the agent said it"),
            (bool(held_in), f"{' and '.join(held_in)} already says it"),
            (entry.tier is Tier.SCRATCH, "nothing shows that it was meant to outlast its task"),
            (is_withheld(entry), f"you may have taken it back, in {entry.doubted_by}"),
            (not entry.stands_alone, "it makes no sense without the turns around it"),
            (entry.carry_value < settings.floor, "too little later work is likely to depend on it"),
        ]
    return next((reason for applies, reason in bars if applies), None)


def is_withheld(entry: Entry) -> bool:
    """A doubt is enough against what the rules picked. What the person or a model chose keeps its line, with a mark."""
    is_picked = all(step.author.door == BY_RULES for step in entry.steps) and Plain.MARKED not in entry.reasons.get(
        "carry_value", ()
    )
    return is_picked and bool(entry.doubted_by) and not entry.doubted_by.startswith(LOG)


def left_out_in_doubt(entries: Sequence[Entry]) -> list[Entry]:
    """They wait for the person, or a model, to say whether they hold."""
    return [one for one in entries if one.status is Status.ACTIVE and one.kept is None and is_withheld(one)]


def is_observation(entry: Entry) -> bool:
    """An agent may tell the next one what it found, but not what to do."""
    from carryforward.claims.classifying import is_standing_order  # slow to import, and most briefs have none

    return entry.authority is Authority.AGENT and entry.kind in _OBSERVED_KINDS and not is_standing_order(entry.text)


def _is_worth_telling(entry: Entry) -> bool:
    """A model took it from a session and rated it highly. What an agent wrote down itself is never enough."""
    is_the_models = all(step.author.door == BY_MODEL for step in entry.steps if step.step in ("add", "amend"))
    return entry.carry_value >= _LEAST_OBSERVED and is_the_models and is_observation(entry)


def heading(entry: Entry) -> str:
    return HEADINGS[entry.kind] if entry.authority.has_person or entry.kept else OBSERVED


def sections(brief: Brief) -> dict[str, list[Entry]]:
    found = {title: [one for one in brief.items if heading(one) == title] for title in (*HEADINGS.values(), OBSERVED)}
    return {title: entries for title, entries in found.items() if entries}


def _choose(ranked: list[Entry], settings: BriefSettings, left_out: dict[str, str], spent_bytes: int) -> set[str]:
    caps = DEFAULT_CAPS | settings.caps
    chosen: set[str] = set()
    taken: Counter[str] = Counter()
    room_tokens, room_bytes = MOST_TOKENS - _FRAME_TOKENS, MOST_BYTES - _FRAME_BYTES - spent_bytes
    # The second pass gives the room that some kinds left unused to the others.
    for capped in (True, False):
        for entry in ranked:
            if entry.id in chosen or (not capped and len(chosen) >= settings.size):
                continue
            title = heading(entry)
            cost = line(entry) + "\n" + ("" if taken[title] else f"\n## {title}\n")
            if len(chosen) >= settings.size:
                left_out[entry.id] = f"the brief's {settings.size} places went to entries of higher carry value"
            elif title == OBSERVED and taken[title] >= _MOST_OBSERVED:
                left_out[entry.id] = "the places for the agent's observations are taken"
            elif taken[title] >= caps[entry.kind] and not entry.kept and (capped or not caps[entry.kind]):
                left_out[entry.id] = f"the places for {HEADINGS[entry.kind].lower()} are taken"
            elif tokens(cost) > min(room_tokens, LONGEST_ENTRY_TOKENS) or len(cost.encode()) > room_bytes:
                left_out[entry.id] = "it is too long for the room left"
            else:
                chosen.add(entry.id)
                left_out.pop(entry.id, None)
                taken[title] += 1
                room_tokens -= tokens(cost)
                room_bytes -= len(cost.encode())
    return chosen


IN_CONFLICT = "[in conflict, not yet reviewed]"
