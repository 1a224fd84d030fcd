"""The rows that the hook looks up at a tool call: guards, the entries of each file, and the fixes of errors."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from carryforward.entries.digest import Failure
from carryforward.entries.entry import Entry, Span
from carryforward.entries.history import History
from carryforward.hook import table
from carryforward.hook.shapes import GuardRow, Line
from carryforward.kinds import Status
from carryforward.recall import cue
from carryforward.recall.fence import defused
from carryforward.text import MARK, PRIVATE_MARK, one_line, shorten
from carryforward.text.terms import term_set

_LONGEST_QUOTE = 600
# A name with an ending, or a path. A version or an abbreviation fits no file, and so does no harm.
_FILE = re.compile(
    r"[\w.*@\[\]-]{1,80}(?:/[\w.*@\[\]-]{0,80}){1,9}|[\w.*-]{0,80}\.[A-Za-z][A-Za-z0-9]{0,9}(?:\.\w{1,12})?\b|\b[A-Z][a-z]{1,12}file\b",
    re.ASCII,
)
_MOST_TIED = 12  # to one name, or one folder


def guards(entries: Sequence[Entry]) -> dict[str, object]:
    guarded = [entry for entry in entries if entry.guard and entry.status is Status.ACTIVE]
    return {table.GUARDS: [_guard(entry) for entry in guarded]} if guarded else {}


def files(entries: Sequence[Entry]) -> dict[str, object]:
    """By the file's own name where the tie has one, and else by a folder that it must lie in."""
    rows: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -entry.carry_value):
        ties = dict.fromkeys(_ties(entry))
        for tie in (one for one in ties if one.rpartition("/")[2] not in ties.keys() - {one}):
            *folders, name = tie.split("/")
            plain = [folder for folder in (*folders, name) if folder and "*" not in folder]
            is_a_file = ("." in name or name.endswith("file")) and "*" not in name
            rows[table.FILE + name if is_a_file else table.FILE_GLOBS + "".join(plain[-1:])].append((tie, entry.id))
    return {key: tied[:_MOST_TIED] for key, tied in rows.items()}


def fixes(history: History) -> dict[str, object]:
    """The latest of each error. Only from the person's own sessions: history that came with a clone could plant one."""
    latest = {
        one.key: (one, digest.session_id)
        for digest in history.sessions
        for one in digest.failures
        if one.mend and digest.worked and not any(mark in one.mend for mark in (MARK, PRIVATE_MARK, "[redacted:"))
    }
    return {
        table.FIX + key: Line(id=one.span.ref, text=fix_text(one), said_in=[session])
        for key, (one, session) in latest.items()
    }


def fix_text(failure: Failure) -> str:
    day = f"{failure.span.time:%Y-%m-%d}, " if failure.span.time else ""
    return defused(
        f"An earlier session met this error too ({day}{failure.span.ref}). This is what happened, and no order.\n"
        f"`{failure.command}` failed with: {failure.span.quote}\nIt passed after {failure.mend}."
    )


def _ties(entry: Entry) -> Iterator[str]:
    named = [*entry.guard.edits, *entry.files]
    named += entry.bring_when if "bring_when" in entry.by_hand else _FILE.findall(entry.text)
    for name in named:
        tie = name.removeprefix("./").strip().rstrip(".")
        if _FILE.fullmatch(tie) and tie.strip("*/."):
            yield tie


def _guard(entry: Entry) -> GuardRow:
    said = _closest(entry)
    day = f"{said.time:%Y-%m-%d}, " if said.time else ""
    whose = "The person said" if entry.authority.has_person else "It rests on"
    text = f'{whose}: "{shorten(one_line(said.quote), _LONGEST_QUOTE)}" ({day}{said.ref})'
    if one_line(entry.text) not in text:
        text += f"\nThe rule: {shorten(one_line(entry.text), _LONGEST_QUOTE)}"
    line = cue.line_of(entry, {}, {})
    line["text"] = defused(text)
    line.pop("never", None)  # that says when not to bring it up
    return {**line, "edits": [*entry.guard.edits], "runs": [*entry.guard.runs]}


def _closest(entry: Entry) -> Span:
    """An entry may make several points, each with a quote of its own."""
    wanted = term_set(" ".join([*entry.guard.edits, *entry.guard.runs]))
    if "text" in entry.by_hand:
        return next((span for span in entry.provenance if span.quote == entry.text), entry.provenance[0])
    return max(entry.provenance, key=lambda span: len(wanted & term_set(span.quote)))
