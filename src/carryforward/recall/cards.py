"""A project's cards, and their wording. They are told as the past, so that an agent does not take one for its task."""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from carryforward.entries.card import Card, Stop
from carryforward.text import file_name, one_line, shorten, tokens

_STOPS = {
    Stop.UNANSWERED: "the person's last request got no answer",
    Stop.CUT_OFF: "unfinished, as the record ends in the middle of the agent's turn",
    Stop.PLAN: "a plan was written, and was not yet approved or carried out",
    Stop.QUESTION: "the agent was waiting for an answer to",
    Stop.NEXT_STEPS: "the agent's last words on what comes next were",
    Stop.REVIEW: "the review and merge of its pull request",
    Stop.NOT_ASKED: "no question was waiting on the person",
    Stop.CLOSED: "nothing was asked of the person, and no next step was named",
}
_MOST_FILES, _LONGEST_COMMAND, _LONGEST_ERROR, _LONGEST_WORDING = 3, 50, 100, 400


def lines(card: Card, room: int = 1000, before: Card | None = None, *, whole_paths: bool = False) -> str:
    """In at most `room` tokens. What says least about where it stands goes first.

    A session often ends on a small thing, so the piece of work `before` it is named where there is room.
    """
    if before and before.asked and not card.outcome:
        earlier = f"- Earlier in that session: “{shorten(before.then_asked or before.asked, _LONGEST_ERROR)}”"
        if tokens(text := "\n".join([earlier, *_lines(card, whole_paths)])) <= room:
            return text
    for shown in _ever_shorter(card):
        if tokens(text := "\n".join(_lines(shown, whole_paths))) <= room:
            return text
    return shorten(text, len(text) * room // tokens(text))


def beside(card: Card, told: str, room: int) -> str:
    """In a note: without the words that it has `told` already, and without saying that nothing was left."""
    said = {name: getattr(card, name) for name in ("asked", "then_asked", "reported", "closed_with")}
    rest = replace(card, **{name: "" for name, words in said.items() if words in told})
    rows = lines(rest, room).split("\n")
    return "\n".join(rows if card.is_unfinished or card.outcome else rows[:-1] or rows)


def in_a_line(card: Card) -> str:
    said = card.outcome or " ".join(filter(None, [_quoted("Asked", card.asked), _check(card)]))
    return one_line(said or _changes(card, whole_paths=False))


def code(text: str) -> str:
    text = one_line(text)
    return f"`` {text} ``" if "`" in text else f"`{text}`"


def listed(names: list[str], most: int = _MOST_FILES) -> str:
    return ", ".join(map(code, names[:most])) + (f" and {len(names) - most} more" if len(names) > most else "")


def _ever_shorter(card: Card) -> Iterator[Card]:
    cuts: list[Callable[[Card], Card]] = [
        lambda one: one,
        lambda one: replace(one, check=None) if one.check and one.check.passed else one,
        lambda one: replace(one, changed=()),
        lambda one: replace(one, asked=shorten(one.asked, 90)) if one.then_asked else one,
        lambda one: replace(one, commit="") if one.closed_with or one.outcome else one,
        lambda one: replace(one, asked=one.then_asked or one.asked, then_asked=""),
        lambda one: replace(one, reported=shorten(one.reported, 140), outcome=shorten(one.outcome, 260)),
        lambda one: replace(one, commit="", closed_with=shorten(one.closed_with, 70), left=shorten(one.left, 110)),
        lambda one: replace(one, reported=shorten(one.reported, 50), next=shorten(one.next, 100)),
    ]
    for cut in cuts:
        yield (card := cut(card))


def _lines(card: Card, whole_paths: bool) -> Iterator[str]:
    facts = [_changes(card, whole_paths), _check(card), _quoted("Last commit", card.commit)]
    if card.outcome:
        parts = [[shorten(card.outcome, _LONGEST_WORDING)], facts, [f"Left: {shorten(card.next, _LONGEST_WORDING)}"]]
    else:
        parts = [
            [_quoted("Asked", card.asked), _quoted("Then", card.then_asked)],
            [_quoted("The agent reported", card.reported), _quoted("It ended with", card.closed_with)],
            facts,
            [f"Left: {_left(card)}"],
        ]
    return (f"- {one_line(' '.join(filter(None, part)))}" for part in parts if any(part))


def _quoted(label: str, words: str) -> str:
    return f"{label}: “{words}”" if words else ""


def _changes(card: Card, whole_paths: bool) -> str:
    names = list(dict.fromkeys(card.changed if whole_paths else map(file_name, card.changed)))
    return f"Changed {listed(names)}." if names else ""


def _check(card: Card) -> str:
    if not card.check:
        return ""
    command = code(shorten(card.check.command, _LONGEST_COMMAND))
    error = f": “{shorten(card.check.error, _LONGEST_ERROR)}”" if card.check.error else "."
    return f"{command} passed." if card.check.passed else f"{command} was failing{error}"


def _left(card: Card) -> str:
    if card.stop in (Stop.CLOSED, Stop.NOT_ASKED) and card.check and not card.check.passed:
        return "that failure."
    label = f"{_STOPS[card.stop]}; still on its list" if card.stop is Stop.CUT_OFF else _STOPS[card.stop]
    said = _quoted(label, card.left) or f"{_STOPS[card.stop]}."
    return f"{said} The log shows no commit of the last changes." if card.is_uncommitted else said
