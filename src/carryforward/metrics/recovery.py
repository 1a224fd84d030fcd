"""Recovery cost: what a session took before its first piece of work that stands, and the re-explaining after."""

from collections.abc import Collection, Sequence

from carryforward.metrics.effort import TurnEffort
from carryforward.metrics.report import Evidence, Recovery


def recovery(steps: Sequence[TurnEffort], timed: bool, restating: Collection[str]) -> Recovery | None:
    """`restating` has the turns that say something again. None where the agent changed no file."""
    if not any(step.work for step in steps):
        return None
    cost = Recovery(tokens=0, minutes=None, corrections=0, stood=False)
    minutes = 0.0
    for step in steps:
        again = step.event in restating
        if again or (step.correction and not cost.stood):
            cost.corrections += 1
            cost.evidence.append(Evidence("you said something again" if again else "a correction", step.span))
        if cost.stood:
            if again:
                # A reminder that comes with a new task costs only its words. A correction costs the work done over.
                cost.tokens += step.tokens if step.correction else step.own_tokens
                minutes += step.minutes if step.correction else step.own_minutes
            continue
        fallen = [work for work in step.work if work.undone]
        cost.evidence += [Evidence(f"an edit that did not stand: {work.undone}", work.span) for work in fallen[:1]]
        standing = next((work for work in step.work if not work.undone), None)
        cost.tokens += (standing or step).tokens
        minutes += (standing or step).minutes
        if standing:
            cost.stood = True
            cost.evidence.append(Evidence("the first work that stands", standing.span))
    cost.minutes = round(minutes, 1) if timed else None
    return cost
