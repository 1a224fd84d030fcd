"""The last call of a run: which of the entries should a session open with?"""

from collections.abc import Sequence
from datetime import datetime
from functools import partial

from carryforward.distill.model import answers, batch, prompts
from carryforward.distill.model.answered import Ranking
from carryforward.distill.model.distiller import importance, is_placed, journal_name
from carryforward.distill.providers.asking import Ask, answer_to
from carryforward.distill.providers.model import ModelError
from carryforward.entries.draft import Draft
from carryforward.kinds import Authority
from carryforward.text import shorten

_PLACES = 20
_FEWEST = 9  # with fewer entries than this, all of them fit the brief
BRIEF = 12  # lines
_LISTING = 6000  # tokens
_LATEST = 8  # sessions whose theses show where the work stands


def candidates(current: Sequence[Draft], batch_tokens: int) -> list[Draft]:
    return batch.within(
        (found for found in current if found.authority is not Authority.HEARSAY), min(_LISTING, batch_tokens // 3)
    )


def is_due(entries: Sequence[Draft], last: Ranking | None) -> bool:
    """A minor entry would not change the order, and is not worth a call."""
    seen = set(last.considered if last else ())
    return len(entries) >= _FEWEST and any(importance(found) > 3 and seen.isdisjoint(found.names) for found in entries)


def rank(entries: Sequence[Draft], theses: Sequence[str], ask: Ask, now: datetime) -> Ranking:
    """`theses` are in time order."""
    named = {f"e{number}": entry for number, entry in enumerate(entries, 1)}
    prompt = "\n".join(
        [
            prompts.RANK.format(places=_PLACES),
            "# The latest sessions, oldest first",
            *(f"- {thesis}" for thesis in theses[-_LATEST:]),
            "\n# Entries",
            "`person`: they said it. `accepted`: they agreed to the agent's words. `agent`: only the agent said it, so"
            " it is given as an observation, and the first twelve may hold four of those."
            " `value`: a first guess, 3 to 5.",
            *(f"{batch.listed(name, entry)}\n  said: {_said(entry)}" for name, entry in named.items()),
        ]
    )
    order = answer_to(ask, prompt, answers.schema(answers.Order), partial(answers.parsed, answers.Order))
    chosen = {
        journal_name(named[place.id]): shorten(place.why, 140) for place in order.ranking[:_PLACES] if place.id in named
    }
    if not chosen:
        raise ModelError("The model's ranking named none of the entries.")
    return Ranking(time=now, considered=tuple(journal_name(entry) for entry in entries), chosen=chosen)


def opening(current: Sequence[Draft], last: Ranking | None) -> list[Draft]:
    """The entries that the last ranking put in the brief, as far as they still hold."""
    return sorted((one for one in current if last and is_placed(one)), key=lambda one: -one.carry_value)[:BRIEF]


def reordered(last: Ranking, best: Sequence[str], current: Sequence[Draft], now: datetime) -> Ranking:
    """After a reading in which the model saw the brief."""
    order = list(dict.fromkeys([*best, *last.chosen]))[:_PLACES]
    considered = dict.fromkeys([*last.considered, *map(journal_name, current)])
    return Ranking(time=now, considered=tuple(considered), chosen={name: last.chosen.get(name, "") for name in order})


def _said(entry: Draft) -> str:
    """The words themselves show whether a rule was meant, or one occasion."""
    return shorten(entry.lead.words.span.quote, 120)
