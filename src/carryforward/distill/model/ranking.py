"""The last call of a run: which of the findings should a session open with?"""

from collections.abc import Sequence
from datetime import datetime

from carryforward.distill.model import answers, batch, prompts
from carryforward.distill.model.answered import Finding, Ranking
from carryforward.distill.model.reading import Ask, answer_to
from carryforward.distill.providers.model import ModelError
from carryforward.text import shorten

_PLACES = 20
_FEWEST = 9  # with fewer findings than this, all of them fit the brief
_LISTING = 5000  # tokens
_LATEST = 8  # sessions whose theses show where the work stands


def candidates(current: Sequence[Finding], batch_tokens: int) -> list[Finding]:
    return batch.within((found for found in current if found.authority.has_person), min(_LISTING, batch_tokens // 3))


def is_due(findings: Sequence[Finding], last: Ranking | None) -> bool:
    """A minor finding would not change the order, and is not worth a call."""
    seen = last.considered if last else ()
    return len(findings) >= _FEWEST and any(found.value > 3 and found.id not in seen for found in findings)


def rank(findings: Sequence[Finding], theses: Sequence[str], ask: Ask, now: datetime) -> Ranking:
    """`theses` are in time order."""
    named = {f"e{number}": finding for number, finding in enumerate(findings, 1)}
    prompt = "\n".join(
        [
            prompts.RANK.format(places=_PLACES),
            "# The latest sessions, oldest first",
            *(f"- {thesis}" for thesis in theses[-_LATEST:]),
            "\n# Entries",
            "`person`: they said it. `accepted`: they agreed to the agent's words. `value`: a first guess, 3 to 5.",
            *(f"{batch.listed(name, finding)}\n  said: {_said(finding)}" for name, finding in named.items()),
        ]
    )
    order = answer_to(ask, prompt, answers.schema(answers.Order), answers.Order)
    chosen = {named[place.id].id: shorten(place.why, 140) for place in order.ranking[:_PLACES] if place.id in named}
    if not chosen:
        raise ModelError("The model's ranking named none of the entries.")
    return Ranking(time=now, considered=tuple(finding.id for finding in findings), chosen=chosen)


def _said(finding: Finding) -> str:
    """The words themselves show whether a rule was meant, or one occasion."""
    return shorten(finding.evidence[0].span.quote, 120)
