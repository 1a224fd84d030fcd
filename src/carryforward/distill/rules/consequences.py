"""What ends because of an entry under another key."""

import re
from collections import defaultdict
from collections.abc import Sequence

from carryforward.claims.life_words import NOT_EATEN
from carryforward.entries.draft import Draft
from carryforward.kinds import Kind


def retire_echoes(drafts: Sequence[Draft]) -> None:
    """A remark on a value ("the `tmp_` marks it as disposable") ends with the value that it was said beside."""
    unkeyed: dict[str, list[Draft]] = defaultdict(list)
    in_force: set[tuple[str, str]] = set()
    for draft in drafts:
        if not draft.claim.key:
            unkeyed[draft.best.statement.session].append(draft)
        elif draft.active:
            in_force.update((said.statement.session, draft.claim.value) for said in draft.said)
    for old in drafts:
        value, new, cause = old.claim.value, old.successor, old.cause
        # An ordinary word could be meant in any way, so only a literal counts.
        if not (new and cause and value) or value.replace(" ", "").isalnum() or old.claim.kind is Kind.PROCEDURE:
            continue
        literal = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
        for session in {said.statement.session for said in old.said}:
            for echo in unkeyed[session] if (session, value) not in in_force else []:
                earlier = echo.best.moment < cause.moment
                if echo.active and earlier and echo.rank <= new.rank and literal.search(echo.text):
                    echo.give_way(new, cause)


def retire_clashes(drafts: Sequence[Draft]) -> None:
    """Eating meat again ends being vegetarian, and the other way round."""
    diets = [draft for draft in drafts if draft.claim.key == "user.diet" and not draft.claim.negated]
    eaten = [draft for draft in drafts if draft.claim.key == "user.eats" and not draft.claim.negated]
    for diet in diets:
        for food in eaten:
            if diet.active and food.active and food.claim.value in NOT_EATEN.get(diet.claim.value, ()):
                old, new = sorted((diet, food), key=lambda draft: draft.said[-1].order)
                # In one turn, it is an exception: "I'm vegetarian, but I eat fish".
                if new.rank >= old.rank and old.said[-1].statement.event != new.said[-1].statement.event:
                    old.give_way(new, new.said[-1])
