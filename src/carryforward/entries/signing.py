"""Makes the deliberate steps of the journal ready for the fold."""

from collections.abc import Sequence

from msgspec.structs import replace

from carryforward.claims import classifying
from carryforward.claims.claim import Claim, Scope
from carryforward.entries.digest import Form, Statement
from carryforward.entries.entry import LOG, Author, Span
from carryforward.entries.ledger import Effect
from carryforward.entries.steps import Add, Amend, Signed
from carryforward.kinds import Authority, Kind
from carryforward.text import one_line
from carryforward.text.terms import terms

_AGENTS_CARRY_VALUE = 2.0


def signed(effects: Sequence[Effect]) -> list[Signed]:
    """`effects` are oldest first."""
    found, written = [], 0
    for number, effect in enumerate(effects):
        step, write, backed = effect.step, effect.write, effect.authority.has_person
        written += backed and isinstance(step, Add | Amend) and bool(step.text)
        # What the person wrote outranks nearly all that was extracted, and the later of two writes the earlier.
        worth = round(4.5 + 0.5 * written / (written + 50), 3) if backed else _AGENTS_CARRY_VALUE
        found.append(
            Signed(
                step=step,
                author=Author(effect.authority, write.by, write.door),
                time=effect.time,
                place=(-1, number),
                ref=LOG + write.id,
                statement=_statement(effect, step) if isinstance(step, Add | Amend) and step.text else None,
                aliases=write.aliases.get(step.target, ()),
                worth=worth,
                private=write.private,
            )
        )
    return found


def _statement(effect: Effect, step: Add | Amend) -> Statement:
    text, write = step.text or "", effect.write
    by = write.by if effect.authority is not Authority.ACCEPTED else ""  # a review has settled any dispute
    return Statement(
        id=step.target,
        event=write.id,
        session=LOG + write.id,
        position=0,
        span=Span(LOG + write.id, write.door, text, effect.time, by),
        assent=step.source if isinstance(step, Add) else None,
        text=text,
        form=Form.SAID,
        kind=step.kind or Kind.FACT,
        # An approval ranks as the person's own word, or it could not replace what they had said.
        authority=Authority.PERSON if effect.authority.has_person else effect.authority,
        lasting=1.0,
        terms=tuple(terms(text)),
        claim=_claim(step, backed=effect.authority.has_person) if isinstance(step, Add) else None,
    )


def _claim(step: Add, *, backed: bool) -> Claim:
    claim = classifying.claim_of(step.text)
    if step.data or (not backed and claim.scope is Scope.USER):  # "I" in anybody else's words is not the person
        claim = Claim()
    if step.key and step.key != claim.key:
        scope = Scope.USER if backed and step.key.startswith(f"{Scope.USER}.") else Scope.PROJECT
        claim = Claim(key=step.key, value=step.value or one_line(step.text).lower(), scope=scope)
    if step.scope and backed and (step.scope is Scope.USER) != (claim.scope is Scope.USER):
        claim = Claim(scope=Scope.USER if step.scope is Scope.USER else Scope.PROJECT)
    marked = backed and not step.kind.is_meant_to_end
    return replace(claim, marked=marked, standing=True, tentative=False, hedged=False, hearsay=False, argued=False)
