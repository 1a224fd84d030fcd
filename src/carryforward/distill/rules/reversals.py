"""Replacements among entries that no key fits.

Two sentences on one topic mostly agree, even where the later one has "instead" or "not" in it. So only three cases
count: the later one names what it gives up, gives the same role another value, or is the earlier sentence again with
one thing changed.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from msgspec.structs import replace

from carryforward.claims import changes, roles, wording
from carryforward.distill.rules.consequences import gives_way
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.steps import Contest, Signed
from carryforward.kinds import Kind, Status
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

_NEGATION = Phrases("no, not, never, dont, doesnt, shouldnt, mustnt, wont, cant, avoid, stop, without, unless, until")
_CORRECTS = Phrases("instead, actually, correction, scratch that, change of plan*, after all")
# These open a new rule as often as a correction.
_FROM_NOW = Phrases("now, these days")
# Words that turn a sentence round or date it, and leave its frame the same.
_TURNING = frozenset(
    terms("""always never avoid stop longer anymore instead actually correction scratch change plan forward moving
    today days fine ok okay welcome use add allowed free feel need""")
)
_ASIDE = re.compile(r"\b(?:because|since|so that)\b| - |—|;")
_QUANTITY = re.compile(
    r"(?<![\w.#/-])(?:\d[\d.,]{0,12}|(?:two|three|four|five|six|seven|eight|nine|ten|twelve)(?= ))"
    r"(?= ?(?:%|[a-z]{1,2}\b(?<!on)(?<!is)(?<!in)(?<!to)|[a-z]{2,12}s\b))"
)
_NAME = re.compile(rf"(?<=\S ){changes.NAME}")
_CHOSEN = r"\b(?:us(?:e|es|ing)|with|on|in|to|via|through|is|chose|prefer) (?:now )?(?:the |our )?[`'\"]?{}(?![\w-])"
_USED = r"\b(?:us(?:e|es|ing)|is|chose|prefer) (?:now )?(?:the |our )?[`'\"]?{}(?![\w-])"
_PURPOSE = re.compile(r"\b(?:for|in) (?P<purpose>[^,.;]{3,60})")
_SHORTEST_FRAME = 2  # terms
_MOST_CANDIDATES = 30
_TASKS = (Kind.OPEN_LOOP, Kind.PROCEDURE)


def found(drafts: Drafts) -> Iterator[Signed]:
    by_frame: dict[frozenset[str], list[_Sentence]] = defaultdict(list)
    by_term: dict[str, list[_Sentence]] = defaultdict(list)
    by_role: dict[tuple[str, ...], list[_Sentence]] = defaultdict(list)
    for draft in sorted(drafts, key=lambda draft: draft.latest.order):
        if draft.status is not Status.ACTIVE or draft.kind in _TASKS or not draft.lead.words.authority.has_person:
            continue
        new = _Sentence(draft)
        named = min((by_term[term] for term in terms(new.gives_up)), key=len, default=[])
        rivals = by_role[filled.role] if (filled := roles.filled(new.text)) else []
        for old in (old for some in (by_frame[new.frame], named, rivals) for old in some[-_MOST_CANDIDATES:]):
            holds = drafts[old.draft.name].status is Status.ACTIVE
            if holds and old.draft.latest.words.event != draft.latest.words.event and new.ends(old):
                yield (attempt := gives_way(old.draft, draft, draft.latest))
                if draft.rank < old.draft.rank and not draft.value:
                    yield replace(attempt, step=Contest(target=draft.name, against=old.draft.name))
        rivals.append(new)
        if not draft.value:
            by_frame[new.frame].append(new)
            for term in new.terms:
                by_term[term].append(new)


class _Sentence:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.terms = draft, frozenset(terms(draft.text))
        self.text = wording.plain(draft.text[:1000])
        self.main = _ASIDE.split(wording.core(self.text), maxsplit=1)[0]
        self.names = set(_NAME.findall(self.main))
        # What it says, without its names, numbers, reason and sense.
        self.frame = frozenset(terms(_QUANTITY.sub(" ", _NAME.sub(" ", self.main)))) - _TURNING
        self.outright = changes.given_up(self.text)
        self.gives_up = self.outright or changes.passed_over(self.text)

    @cached_property
    def denies(self) -> bool:
        return len(_NEGATION.compiled.findall(folded(self.main))) % 2 == 1

    def ends(self, old: "_Sentence") -> bool:
        if roles.clash(self.text, old.text):
            return True
        return not old.draft.value and (self._turns_round(old) or self._drops(old))

    def _turns_round(self, old: "_Sentence") -> bool:
        if self.frame != old.frame or len(self.frame) + len(self.names & old.names) < _SHORTEST_FRAME:
            return False
        if wording.is_question(self.text) or wording.is_hedged(self.text) or wording.is_one_off(self.text):
            return False
        amounts = set(_QUANTITY.findall(self.main)), set(_QUANTITY.findall(old.main))
        other_amount = bool(amounts[0] - amounts[1] and amounts[1] - amounts[0])
        if self.names == old.names:
            return (self.denies != old.denies) != other_amount
        swapped = len(self.names - old.names) == len(old.names - self.names) == 1
        return swapped and self.denies == old.denies and self._corrects(*(self.names - old.names))

    def _corrects(self, name: str) -> bool:
        """Another name may just be another subject: the sentence must say otherwise, or choose the thing so named."""
        if wording.says(_CORRECTS, self.text):
            return True
        # After "in" or "to", an identifier is where a rule applies, and a product is what was chosen.
        choosing = _USED if "_" in name else _CHOSEN
        chosen = re.search(choosing.format(re.escape(name.strip("`'\""))), self.main, re.IGNORECASE)
        return bool(chosen) and not self.denies and wording.says(_FROM_NOW, self.text)

    def _drops(self, old: "_Sentence") -> bool:
        if not self.gives_up or old.denies or old.gives_up.lower() == self.gives_up.lower():
            return False
        if not re.search(_CHOSEN.format(re.escape(self.gives_up)), old.main, re.IGNORECASE):
            return False
        if purpose := _PURPOSE.search(self.main):
            return bool(old.terms.intersection(terms(purpose["purpose"])) - set(terms(self.gives_up)))
        return bool(self.outright or self.frame & old.frame or not _PURPOSE.search(old.main))
