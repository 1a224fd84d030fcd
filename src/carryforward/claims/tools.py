"""Choices among rival tools. "We've moved to pnpm" and "use npm" share a key, though neither names the job."""

import re
from collections.abc import Iterator

from msgspec import Struct

from carryforward.claims import wording
from carryforward.claims.claim import Claim, Scope
from carryforward.claims.families import EVERYDAY, MEMBERS, Family
from carryforward.kinds import Kind
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases
from carryforward.text.terms import STOP_WORDS, terms

_MEMBER = lazy(
    rf"(?<![\w./@-])(?P<name>{'|'.join(map(re.escape, sorted(MEMBERS, key=len, reverse=True)))})"
    r"(?: v?(?P<version>\d{1,4}(?:\.\d{1,3}){0,2})\b)?(?![\w/-]|\.\w|'(?!s (?:been|gone|out)))"
)
_FILLER = r"(?: (?:the|a|an|plain|just|only|using|use|with|to|on|both|\d|two|four|eight)){0,3} $"
# What stands before a tool that is given up.
_DROPS = lazy(
    r"\b(?:instead of|rather than|in place of|in favou?r over|not|never|don't|dont|no longer|no more|no"
    r"|stop(?:ped)?(?! the)|(?:not|never|won't|don't)(?: \w+){0,2} (?:switch|mov|migrat)\w* to|from|off(?: of)?"
    r"|drop(?:ped|ping)?|ditch(?:ed|ing)?|replac(?:e|ed|es|ing)|swap(?:ped)?(?: out)?|(?<!ed )over"
    rf"|avoid|abandon(?:ed)?|retired?|rid of|done with|gave up|ruled out|rejected|against)(?: want| ever)?{_FILLER}"
)
# What stands before a tool that is chosen.
_ADOPTS = lazy(
    r"\b(?:us(?:e|es|ing)|prefers?|i meant|chose|choose|picked|adopt(?:ed|ing)?|favou?r of"
    r"|(?:mov|switch|migrat|chang|port|convert|swapp?|upgrad|deploy)\w{0,4}(?: [\w.'-]+){0,6}? (?:to|onto)"
    r"|(?:rewr[io]t|rebuil)\w{1,3}(?: [\w.'-]+){1,4} (?:in|with)|we(?: \w+){1,4} (?:with|through|on)|go(?:es)? through"
    r"|(?:replaced|superseded) (?:by|with)|(?:go|going|went|gone) (?:with|back to|over to|for)"
    r"|(?:stick|stay)(?:ing)? (?:with|to|on)|back (?:to|on)"
    r"|(?:settled|decided|standardi[sz]\w+|we're|we are|i'm|i am|runs?|running|hosted|deploys?|lives?)"
    r"(?: now| all| still)? (?:on|in)|(?:built|written|done|handled|managed|tested|deployed|tracked|stored|indent\w*) "
    r"(?:with|in|by)"
    rf"|(?:replac|swap)\w{{0,4}}(?: [\w.'-]+){{1,4}} (?:with|by|for)|(?:it's|its) (?=\S+ $))(?: now)?{_FILLER}"
)
_IS = lazy(r"\b(?:is|are|be|it's|with|in|on|via|through)(?: now)? $")
_ADOPTED = lazy(
    r" (?:from now on|going forward|only\b|everywhere|it is\b|instead\b|replace[sd]\b(?! by| with)|is (?:now )?our\b"
    r"|is (?:now )?the (?:standard|default|better|right)|over \w)|, not\b"
)
_DROPPED = lazy(
    r"(?: is| are| was| has been|'s|'s been) (?:now )?(?:gone|out|banned|dead|dropped|removed|retired|replaced)\b"
)
_NOUNS = r"(?P<part>[\w./-]+(?: [\w./-]+){0,2}?)"
_OWNER = r"(?:the|our|my|all|this|that|any|every)"
# Where a sentence names the part of the project that it is about: before the tool, and after it.
_PART_BEFORE = (
    lazy(rf"^(?:for|in|on|inside|within) (?:{_OWNER} )?{_NOUNS}(?:,| we\b| use\b| always\b| i\b| please\b)"),
    lazy(
        rf"(?:^|\b{_OWNER} ){_NOUNS}(?: (?:still|now|also|should|must|will|always|only))* "
        r"(?:is|are|uses?|runs?|has|have|stays?|lives?|moved|switched|deploys?)\b"
    ),
    lazy(rf"\b(?:mov|switch|migrat|port|convert|deploy|rewr)\w{{0,4}} {_OWNER} {_NOUNS} (?:from|to|over|in)\b"),
)
_PART_AFTER = lazy(rf"(?: only| instead)? (?:for|in|on|inside|within|when|to) (?:{_OWNER} ){{0,2}}(?P<part>[\w /.-]+)")
_FOR_THE_JOB = lazy(r" (?:for|to) ([\w-]+)(?= (?:in|on|inside|within) )")  # the part comes after it
# These name no part: the choice is for all of it.
_WHOLE = frozenset(
    terms("""project repo repository codebase code everything team company whole entire future new default good work
    time week month year today yesterday last next monday tuesday wednesday thursday friday sprint day always never
    choice tool standard favour favor place instead run manage handle write writing day-to-day remember note forward
    decision rule convention stack app application service product
    suite setup thing""")
)
_ADVERBS = frozenset("primarily mainly mostly usually generally typically currently normally exclusively".split())  # noqa: SIM905
# The sentence speaks for the project, not for one step of a task.
_SETTLED = lazy(
    r"\b(?:we(?:'ve| have|'re| are|'ll| will)?|i(?:'ve| have|'m| am)?)"
    r"(?: (?:now|all|just|finally|still|don't|no longer))* "
    r"(?:use|moved|switched|migrated|gone|prefer|chose|decided|settled|standardi[sz]ed|dropped|replaced|stopped|on)\b"
    r"|\b(?:always|never|only|you to) use\b|\bstart using\b"
    r"|\b(?:is|are) built with\b|\b(?:project|repo|codebase|team) uses\b|^our\b"
)
_HOW_TO = lazy(r"(?:to|if you|when you|in order to) use ", re.IGNORECASE)  # a manual's words
# The choice is somebody else's, or a subject to write about.
_OF_OTHERS = Phrases("""
    customers, competitor*, my friend*,
    users can, users who, people who, blog post, article, tutorial, ^write a guide, ^write docs,
    ^document how, ^add an example, ^compare, ^explain, ^research, ^add support, ^support""")
# "Errors go to X now" states how things are, whatever its verb.
_STATES = lazy(r"(?:^we(?:'re| are)? (?:\w+ )?|\b(?:go|goes|is|are|lives?|runs?) (?:to|on|in) )$")
_NOWADAYS = lazy(r"(?: \w+)? (?:now|these days|nowadays|from today)\W*")
_MINE = lazy(r"^(?!.*\byour?\b).*\b(?:i|my|me)\b")
_BARE_ORDER = lazy(r"(?:don't |do not |stop )?us(?:e|ing) ")
_WIDTH, _IN_DIGITS = lazy(r"\b(\d|two|four|eight) $"), {"two": "2", "four": "4", "eight": "8"}
_SHORT_ORDER = 9  # words


class _Mention(Struct):
    family: Family
    value: str
    dropped: bool
    entity: str


def find(text: str) -> list[Claim]:
    text = wording.core(text).replace("`", "")
    lower = text.lower()
    if not _MEMBER.search(lower) or _HOW_TO.match(text) or wording.says(_OF_OTHERS, text):
        return []
    mentions = list(_mentions(text))
    ordered = bool(_BARE_ORDER.match(lower)) and len(lower.split()) <= _SHORT_ORDER
    changed = wording.says(wording.CHANGE, text)
    claims = []
    for family, entity in dict.fromkeys((mention.family, mention.entity) for mention in mentions):
        here = [mention for mention in mentions if (mention.family, mention.entity) == (family, entity)]
        old = [mention.value for mention in here if mention.dropped]
        new = [mention.value for mention in here if not mention.dropped and mention.value not in old]
        if len(set(new)) > 1:
            continue  # a list or a comparison, not a choice
        if family.personal and entity != "user" and not changed and not _SETTLED.search(lower):
            continue  # "use bash" is about one command
        value, job = (new or old)[0], family.attribute.replace("_", " ")
        place = "" if entity in ("project", "user") else f" for {entity.replace('_', ' ')}"
        claims.append(
            Claim(
                text=f"The {job}{place} is {'' if new else 'not '}{value}.",
                kind=Kind.DECISION if new else Kind.CONSTRAINT,
                key=f"{entity}.{family.attribute}",
                value=value,
                negated=not new,
                replaces=tuple(old) if new else (),
                tentative=(family.shared and not changed) or bool(re.search(r"\balso use|\btoo\.?$|as well", lower)),
                standing=bool(_SETTLED.search(lower)) or (ordered and not family.shared),
                scope=Scope.USER if entity == "user" else Scope.PROJECT,
            )
        )
    # In "A instead of B" across two families, B is not ruled out for all other jobs.
    return [claim for claim in claims if not claim.negated] or claims


def named_in(text: str) -> set[str]:
    return {MEMBERS[found["name"]][1] for found in _MEMBER.finditer(text.lower())}


def rivals_in(text: str, name: str) -> set[str]:
    """The other tools for the same job that the text names."""
    named = [MEMBERS[found["name"]] for found in _MEMBER.finditer(text.lower())]
    return {other for family, other in named if other != name and (family, name) in named}


def _mentions(text: str) -> Iterator[_Mention]:
    lower = text.lower()
    matches = list(_MEMBER.finditer(lower))
    previous: _Mention | None = None
    start = 0
    for found in matches:
        family, name = MEMBERS[found["name"]]
        before, after = lower[max(0, found.start() - 120) : found.start()], lower[found.end() :]
        rivals = [other for other in matches if MEMBERS[other["name"]][0] is family]
        job_named = bool(set(terms(family.job)) & set(terms(lower)))
        capital = text[found.start() : found.start() + 1].isupper()
        if found["name"] in EVERYDAY and not (len(rivals) > 1 or job_named or capital):
            continue
        between, start = lower[start : found.start()], found.end()
        if previous and previous.family is family and between.strip(" ,") in ("or", "and", "nor", ""):
            dropped = previous.dropped
        elif _DROPS.search(before) or _DROPPED.match(after):
            dropped = True
            # "From X" gives X up only on the way to a rival.
            if before.endswith(("from ", "no ", "not ", "over ")) and len(rivals) == 1 and "away from" not in before:
                continue
        elif _is_chosen(before, after) or (job_named and _names_job(before, family)):
            dropped = False
        else:
            continue
        entity = _entity(between, lower[rivals[-1].end() :] if dropped or _DROPS.search(after[:14]) else after, family)
        if previous and previous.family is family and (dropped != previous.dropped) and not _names_part(between):
            entity = previous.entity = entity if previous.entity == "project" else previous.entity
        if family.personal and entity == "project" and _MINE.search(lower):
            entity = "user"
        width = _WIDTH.search(before) if name == "spaces" else None
        version = _IN_DIGITS.get(width[1], width[1]) if width else found["version"]
        previous = _Mention(family, " ".join(filter(None, [name, version])), dropped, entity)
        yield previous


def _is_chosen(before: str, after: str) -> bool:
    nowadays = _NOWADAYS.fullmatch(after) and _STATES.search(before)
    return bool(nowadays or _ADOPTS.search(before) or _ADOPTED.match(after))


def _names_job(before: str, family: Family) -> bool:
    """As in "our package manager is"."""
    return bool(_IS.search(before) and set(terms(before[-40:])) & set(terms(family.job)))


def _names_part(before: str) -> bool:
    return any(pattern.search(before) for pattern in _PART_BEFORE)


def _entity(before: str, after: str, family: Family) -> str:
    clause = re.split(r"[;:—]|\bbut |\bwhile |, and ", before)[-1].strip(" ,")
    job = _FOR_THE_JOB.match(after)
    after = after[job.end() :] if job and set(terms(job[1])) & set(terms(family.job)) else after
    for found in (*(pattern.search(clause) for pattern in _PART_BEFORE), _PART_AFTER.match(after)):
        if found and found["part"].endswith(" to"):  # "we decided to use"
            continue
        words: list[str] = []
        for word in re.findall(r"[\w/-]+", found["part"].split(". ")[0])[:4] if found else []:
            if word in STOP_WORDS and words:
                break
            words += [word] * (word not in STOP_WORDS and word not in _ADVERBS)
        if set(terms(" ".join(words))) - _WHOLE - set(terms(family.job)) and not named_in(" ".join(words)):
            return wording.slug(" ".join(word for word in words if not set(terms(word)) <= _WHOLE))
    return "project"
