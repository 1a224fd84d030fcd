"""Which writes wait for the person. What is injected as an order needs a person behind it."""

from collections.abc import Mapping, Sequence

from carryforward.entries.entry import Entry
from carryforward.entries.steps import Add, Amend, Put, Retire, Step
from carryforward.kinds import Tier

TO_THE_BRIEF = "only you can put a line in the brief"


def is_backed(entry: Entry) -> bool:
    """The person said it, approved it, or has had their word on it."""
    return entry.authority.has_person or entry.kept is not None


def reason(steps: Sequence[Step], entries: Mapping[str, Entry]) -> str:
    """Why these steps must wait when they are not the person's. Empty where they need not."""
    return next(filter(None, (_reason(step, entries) for step in steps)), "")


def _reason(step: Step, entries: Mapping[str, Entry]) -> str:
    if isinstance(step, Put):
        return f"every session is given what {step.target.partition('/')[0]}/ holds"
    touched = step.replaces if isinstance(step, Add) else (step.target,)
    if any(name in entries and is_backed(entries[name]) for name in touched):
        return "it changes what you said or approved"
    if isinstance(step, Amend) and (step.tier is Tier.LONG_TERM or step.carry_value is not None):
        return "it raises the standing of an agent's note"
    return "" if isinstance(step, Add | Amend | Retire) else TO_THE_BRIEF
