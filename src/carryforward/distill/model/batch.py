"""One call's worth of sessions, as the model is shown them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from carryforward.distill.model import prompts
from carryforward.distill.model.condense import ShownTurn, Stretch
from carryforward.distill.model.distiller import importance, sessions_of
from carryforward.entries.digest import Digest
from carryforward.entries.draft import Draft
from carryforward.entries.history import History
from carryforward.records.session import Speaker
from carryforward.text import likeness, shorten, tokens
from carryforward.text.terms import terms

FRAME = tokens(prompts.READ) + 350  # with the schema and the closing lines
_HELD_SHARE = 5  # the held entries get up to a fifth of a prompt
_LEAST_HELD = 700  # tokens, besides the lines of the brief
_FEW_SESSIONS, _FEW_ENTRIES, _FEWEST_TERMS = 3, 10, 2
_A_HABIT = 0.6  # an overlap of two turns
_BEARS, _A_LITTLE = 0.3, 0.12  # shares of an entry's terms that one turn has
_COMMON = 0.15  # a term in more than this share of the entries is no sign of any one
_HEADING = 20  # tokens
_TOKENS_AN_ITEM = (1100, 750)
_WORTH_A_GUIDE = 5  # items: a short session may well hold none


class Known(Struct):
    """What the memory holds before a batch."""

    history: History
    held: list[Draft]  # the most important first
    brief: list[Draft]  # those of them that the model ranked highest, best first
    theses: Mapping[str, str]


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
    def __init__(self, stretches: Sequence[Stretch], known: Known, batch_tokens: int) -> None:
        self.sessions = {f"s{number}": stretch for number, stretch in enumerate(stretches, 1)}
        lines = [(line, stretch.digest) for stretch in stretches for line in stretch.lines]
        self.turns: dict[int, tuple[ShownTurn, Digest]] = dict(enumerate(lines, 1))
        self.size, self._known = size(stretches), known
        # A few sessions are placed in the same call. A backlog is ranked once, after the last of it.
        self.reorders = bool(known.brief) and len(stretches) <= _FEW_SESSIONS
        room = min(batch_tokens // _HELD_SHARE, _LEAST_HELD + self.size // _HELD_SHARE)
        opening = known.brief if self.reorders else []
        bearing = _bearing([one for one in known.held if one not in opening], [line.shown for line, _ in lines])
        self.held = {f"e{number}": entry for number, entry in enumerate([*opening, *within(bearing, room)], 1)}

    def prompt(self) -> str:
        places = {
            entry.name: f"place {place}, " for place, entry in enumerate(self._known.brief if self.reorders else (), 1)
        }
        rows = (
            f"{name} ({places.get(entry.name, '')}{entry.kind}, {entry.authority}, {importance(entry)}) {entry.text}"
            for name, entry in self.held.items()
        )
        held = "\n".join(rows) or "None yet."
        task = prompts.READ + (prompts.REORDER if self.reorders else "") + (prompts.OLDER if self._is_older() else "")
        parts = [
            task,
            f"# Held entries (kind, whose word, value)\n{held}",
            f"# Sessions\n{self.dialogue(self.turns)}",
            prompts.END,
        ]
        fewest, most = (self.size // each for each in _TOKENS_AN_ITEM)
        if fewest >= _WORTH_A_GUIDE:
            parts.append(prompts.EXPECTED.format(fewest=fewest, most=most))
        return "\n\n".join(parts)

    def dialogue(self, wanted: Collection[int]) -> str:
        rows, first = [], 1
        for name, stretch in self.sessions.items():
            shown = [
                f"[{n}] {line.shown}{self._habit(line, stretch.digest)}"
                for n, line in enumerate(stretch.lines, first)
                if n in wanted
            ]
            first += len(stretch.lines)
            day = f", {stretch.digest.started:%Y-%m-%d}" if stretch.digest.started else ""
            so_far = self._known.theses.get(stretch.digest.name)
            continued = f" (continued; its thesis so far: {shorten(so_far, 300)})" if so_far else ""
            rows += [f"\n## {name}{day}{continued}", *shown] if shown else []
        return "\n".join(rows)

    def _is_older(self) -> bool:
        """Where the cap did not cover a backlog, its newest sessions were read first."""
        index = self._known.history.index
        last = max(index[stretch.digest.name] for stretch in self.sessions.values())
        return bool(self.held) and all(one.statements[0].place[0] > last for one in self.held.values())

    def _habit(self, line: ShownTurn, digest: Digest) -> str:
        """The model keeps no errands, so in one session it could not tell that one is asked for every time."""
        own = likeness.topic(line.event.text) if line.event.speaker is Speaker.PERSON else frozenset()
        if len(own) < _FEWEST_TERMS:
            return ""
        others = (one for one in self._known.history.sessions if one.name != digest.name)
        times = sum(any(likeness.overlap(own, set(turn.terms)) >= _A_HABIT for turn in one.turns) for one in others)
        return f" ×{times}" if times > 1 else ""


def _bearing(entries: Sequence[Draft], shown: Sequence[str]) -> list[Draft]:
    """Those that some turn is about, the closest first. What is open or matters everywhere needs less in common."""
    turns = [set(terms(text)) for text in shown]
    holders = Counter(term for entry in entries for term in likeness.topic(entry.text))

    def closeness(entry: Draft) -> float:
        own = {term for term in likeness.topic(entry.text) if holders[term] <= max(3, len(entries) * _COMMON)}
        nearest = max((likeness.share(own, turn) for turn in turns), default=0.0)
        return nearest + _A_LITTLE * ((importance(entry) == 5) + entry.kind.is_meant_to_end)

    if len(entries) <= _FEW_ENTRIES:
        return list(entries)
    scored = sorted(((closeness(entry), entry) for entry in entries), key=lambda pair: -pair[0])
    return [entry for score, entry in scored if score >= _BEARS]
