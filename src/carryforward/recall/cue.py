"""A cue: the few entries that fit one prompt, and how each entry is worded for a hook."""

from collections.abc import Mapping

from msgspec import Struct

from carryforward.claims.claim import On
from carryforward.entries.entry import Entry, without_lines
from carryforward.hook.conditions import BRANCH
from carryforward.hook.shapes import Line
from carryforward.kinds import Kind, Status, Tier
from carryforward.recall import brief
from carryforward.recall.fence import defused
from carryforward.text import shorten, tokens

_AGENT_MARK = "- The agent's own observation, not confirmed by the person: "
_RETRACTED_LENGTH = 200


class Cue(Struct):
    text: str  # as injected; empty where nothing fits
    items: list[Entry]  # best first
    triggers: dict[str, list[str]] = {}  # those that fired, by entry id


def can_be_given(entry: Entry) -> bool:
    vouched = entry.authority.has_person or bool(entry.kept)
    short = tokens(entry.text) <= brief.LONGEST_ENTRY_TOKENS
    wanted = entry.status is Status.ACTIVE and entry.kept is not False and not entry.held_a_secret
    return wanted and (vouched or brief.is_observation(entry)) and short


def is_worth_a_cue(entry: Entry) -> bool:
    """Unless the person has written triggers for it, which settles that."""
    is_sure = entry.tier is not Tier.SCRATCH and not brief.is_withheld(entry)
    return entry.stands_alone and entry.kept is not False and is_sure


def line_of(entry: Entry, loaded_by: Mapping[str, brief.Loaded], session_of: Mapping[str, str]) -> Line:
    """`loaded_by` is by client; `session_of` gives the agent's id for a transcript's ref."""
    text = brief.line(entry)
    if not entry.authority.has_person and not entry.kept:
        text = _AGENT_MARK + text.removeprefix("- ")
    line = Line(id=entry.id, text=defused(text))
    if entry.kind is Kind.CONSTRAINT:
        line["constraint"] = True
    if known_to := [
        client for client, has in loaded_by.items() if entry.id in has.ids or {*entry.held_in} & {*has.files}
    ]:
        line["known_to"] = known_to
    if said_in := sorted({name for span in entry.provenance if (name := session_of.get(without_lines(span.ref)))}):
        line["said_in"] = said_in
    if days := [expiry.value for expiry in entry.expires_when if expiry.on is On.DATE]:
        line["until"] = min(days)
    if branches := [expiry.value for expiry in entry.expires_when if expiry.on is On.BRANCH]:
        line["while_branches"] = branches
    if only_on := [trigger for trigger in entry.bring_when if trigger.startswith(BRANCH)]:
        line["only_on"] = only_on
    if entry.do_not_bring_when:
        line["never"] = list(entry.do_not_bring_when)
    return line


def retraction_of(entry: Entry, successor: Entry | None) -> Line:
    text = f'- No longer holds, so do not act on it: "{shorten(entry.text, _RETRACTED_LENGTH)}"'
    if successor and successor.authority.has_person and can_be_given(successor):
        text += f" Instead: {brief.line(successor).removeprefix('- ')}"
    return Line(id=entry.id, text=defused(text), retired=True)
