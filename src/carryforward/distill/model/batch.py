"""One call's worth of sessions, as the model is shown them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from carryforward.distill.model import prompts
from carryforward.distill.model.condense import ShownTurn, Stretch
from carryforward.distill.model.distiller import importance, sessions_of
from carryforward.entries.digest import Digest
from carryforward.entries.draft import Draft
from carryforward.text import likeness, shorten, tokens
from carryforward.text.terms import terms

FRAME = tokens(prompts.READ) + 450  # with the schema and the closing lines
_HELD_SHARE = 5  # the held entries get up to a fifth of a prompt
_HEADING = 20  # tokens
_TOKENS_AN_ITEM = (700, 500)
_WORTH_A_GUIDE = 5  # items: a short session may well hold none


def room_for_dialogue(batch_tokens: int) -> int:
    return batch_tokens - batch_tokens // _HELD_SHARE - FRAME


def grouped(stretches: Iterable[Stretch], room: int) -> Iterator[list[Stretch]]:
    group: list[Stretch] = []
    for stretch in stretches:
        if group and size([*group, stretch]) > room:
            yield group
            group = []
        group.append(stretch)
    if group:
        yield group


def size(stretches: Iterable[Stretch]) -> int:
    return sum(stretch.size + _HEADING for stretch in stretches)


def listed(name: str, entry: Draft) -> str:
    times = [said.time for said in entry.statements if said.time]
    facts = [entry.kind, f"value {importance(entry)}", entry.authority, f"{sessions_of(entry)} sess."]
    facts += [f"last {max(times):%Y-%m-%d}"] if times else []
    return f"{name} ({', '.join(filter(None, [*facts, entry.key]))}) {entry.text}"


def within(entries: Iterable[Draft], room: int) -> list[Draft]:
    """As many as can be listed in so many tokens."""
    kept = []
    for entry in entries:
        room -= tokens(listed("e000", entry))
        if room < 0:
            break
        kept.append(entry)
    return kept


class Batch:
    def __init__(
        self, stretches: Sequence[Stretch], current: Sequence[Draft], theses: Mapping[str, str], batch_tokens: int
    ) -> None:
        self.sessions = {f"s{number}": stretch for number, stretch in enumerate(stretches, 1)}
        lines = [(line, stretch.digest) for stretch in stretches for line in stretch.lines]
        self.turns: dict[int, tuple[ShownTurn, Digest]] = dict(enumerate(lines, 1))
        self._theses = theses
        topics = {term for line, _ in lines for term in terms(line.shown)}

        def relevance(entry: Draft) -> float:
            return likeness.share(likeness.topic(entry.text), topics) + importance(entry) / 10

        held = within(sorted(current, key=relevance, reverse=True), batch_tokens // _HELD_SHARE)
        self.held = {f"e{number}": entry for number, entry in enumerate(held, 1)}

    def prompt(self) -> str:
        held = "\n".join(listed(name, entry) for name, entry in self.held.items()) or "None yet."
        parts = [prompts.READ, f"# Held entries\n{held}", f"# Sessions\n{self.dialogue(self.turns)}", prompts.END]
        fewest, most = (size(self.sessions.values()) // each for each in _TOKENS_AN_ITEM)
        return "\n\n".join(parts + [prompts.EXPECTED.format(fewest=fewest, most=most)] * (fewest >= _WORTH_A_GUIDE))

    def dialogue(self, wanted: Collection[int]) -> str:
        rows, first = [], 1
        for name, stretch in self.sessions.items():
            shown = [f"[{n}] {line.shown}" for n, line in enumerate(stretch.lines, first) if n in wanted]
            first += len(stretch.lines)
            day = f", {stretch.digest.started:%Y-%m-%d}" if stretch.digest.started else ""
            so_far = self._theses.get(stretch.digest.name)
            continued = f" (continued; its thesis so far: {shorten(so_far, 300)})" if so_far else ""
            rows += [f"\n## {name}{day}{continued}", *shown] if shown else []
        return "\n".join(rows)
