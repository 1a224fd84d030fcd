"""Gathers the statements that say the same thing."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from carryforward.distill.rules.likeness import Likeness, differ
from carryforward.distill.rules.weights import Linear
from carryforward.entries.digest import Statement
from carryforward.kinds import Authority
from carryforward.text import squash

SAME = 0.65  # the chance from which two statements are one point
ECHO = 0.15  # ... and from which the agent's statement is taken to repeat the person's
_FEWEST_TERMS = 3

Links = dict[int, dict[int, float]]


@dataclass
class Group:
    statements: list[Statement]  # the first words the point
    echoes: list[Statement] = field(default_factory=list)


def strongest_first(statements: Sequence[Statement]) -> list[Statement]:
    wanted = (one for one in statements if not (one.claim and one.claim.forget))
    return sorted(wanted, key=lambda one: (not one.authority.has_person, -one.lasting, one.id))


def groups(every: Sequence[Statement], same: Linear, wanted: Collection[str]) -> list[Group]:
    """Of the statements with the `wanted` ids, and of those that say the same as one of them."""
    statements = strongest_first(every)
    likeness = Likeness(statements)

    def linked(numbers: Collection[int]) -> Links:
        return {number: likeness.links(number, likeness.neighbours(number), same) for number in numbers}

    links = linked([number for number, one in enumerate(statements) if one.id in wanted])
    others = ((n, other, link) for n, near in links.items() for other, link in near.items() if other not in links)
    links |= linked({other for n, other, link in others if _may_join(statements[n], statements[other], link)})
    return _merged(statements, links)


def _merged(statements: Sequence[Statement], links: Links) -> list[Group]:
    """Best first, each statement joins the group whose first statement says the same, or starts its own."""

    def merit(number: int) -> tuple[bool, bool, bool, int]:
        one = statements[number]
        return not one.authority.has_person, not one.stands_alone, not one.plain, number

    led_by: dict[int, Group] = {}
    placed: set[int] = set()
    by_words: dict[str, Group] = {}
    for number in sorted(links, key=merit):
        statement, words = statements[number], squash(statements[number].text)
        linked = links[number].items()
        same = [(link, n) for n, link in linked if n in led_by and _may_join(statement, statements[n], link)]
        agreeing = (led_by[n] for _, n in sorted(same, reverse=True) if not differ(statement, statements[n]))
        group = by_words.get(words) or next(agreeing, None)
        if statement.authority is Authority.AGENT and (group or any(link >= ECHO for n, link in linked if n in placed)):
            # The agent may be repeating a brief. Only in the point's own session do its words add a span.
            if group and statement.session == group.statements[0].session:
                group.echoes.append(statement)
            continue
        if group and not (words in by_words and differ(statement, group.statements[0])):
            first = group.statements[0]
            fuller = _in_short(first, statement) and len(statement.terms) > len(first.terms)
            leads = fuller and statement.stands_alone and (statement.plain or not first.plain)
            group.statements.insert(0 if leads else len(group.statements), statement)
        else:
            led_by[number] = by_words[words] = Group([statement])
        placed.add(number)
    return list(led_by.values())


def _may_join(one: Statement, two: Statement, link: float) -> bool:
    return link >= SAME or _in_short(one, two)


def _in_short(one: Statement, two: Statement) -> bool:
    """A reminder in another session says a rule again in a few of its words."""
    short, long = (one.terms, two.terms) if len(one.terms) <= len(two.terms) else (two.terms, one.terms)
    if len(short) < _FEWEST_TERMS or short[0] not in long or not set(short).issubset(long):
        return False
    personal = one.authority.has_person and two.authority.has_person and not (one.errand or two.errand)
    return personal and one.session != two.session
