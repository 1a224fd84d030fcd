"""Later words that may take an entry back. The rules cannot tell that they do, so nothing is replaced."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from datetime import datetime

from carryforward.claims import tools, wording
from carryforward.distill.rules.likeness import FRAME
from carryforward.entries.digest import Plain, Statement
from carryforward.entries.draft import Draft, Drafts
from carryforward.entries.entry import LOG
from carryforward.entries.history import History
from carryforward.entries.steps import Amend, Rate, Replace, Retire, Signed, spelled_out
from carryforward.entries.writes import Write
from carryforward.kinds import Authority, Kind, Status, Tier
from carryforward.text import likeness
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import term_set

_TAKES_BACK = Phrases(
    """no longer, anymore, any more, after all, scratch that, changed my mind, from now on, is fine, are fine, ok to,
    okay to, is ok, are ok, allowed, no more, no need, quit, done with, going forward, from here on, ya no, nicht mehr,
    erlaubt, больше не, やめ, 不再, 不用再"""
)
_PUTS_AN_END = Phrases("^no more, ^quit, done with")  # to what a ban forbids already
# These are about the rule itself, so a word or two of it will do.
_WITHDRAWS = re.compile(
    r"\b(?:forget|scrap|drop|disregard|ignore|lift|take back)(?: \w+){0,4} "
    r"(?:rule|instruction|ban|policy|what i said)\b|\bi was wrong about\b"
)
# These are as much the words of a task, or of an order that enforces the rule.
_TURNS = Phrases(
    """instead, rather than, switch*, go back, revert*, drop, ditch*, get rid of, replac*, mov* to, migrate*, migrating,
    en vez, em vez, au lieu, statt, вместо, ではなく, 変更, 改用, 改成, 대신"""
)
_OF_A_RULE = Phrases("rule, ban, restriction, policy, convention, ルール, 规则, 規則")
# "This commit", "that line": one case is singled out, and the rule stands for the others. "Also" only adds to it.
_ONE_CASE = re.compile(
    r"\b(?:for|in|from|on) th(?:is|at) (?!repo|project|codebase|team|point|app\b)\w|\btoday\b|\balso\b"
)
_COMMON = 0.05  # a term in more than this share of the person's sentences is no sign of one subject
_ALWAYS_RARE, _FEWEST_SHARED, _MOST_OF_IT, _NEARLY_ALL = 6, 2, 0.5, 0.7


def found(drafts: Drafts, history: History, read: Collection[str]) -> Iterator[Signed]:
    """`read` has the events that a model has read. It would have said so."""
    said = [one for one in history.statements if one.authority is Authority.PERSON and one.event not in read]
    holders: dict[str, list[Statement]] = defaultdict(list)
    for one in said:
        for term in one.terms:
            holders[term].append(one)
    by_id, most = {one.id: one for one in said}, max(_ALWAYS_RARE, _COMMON * len(said))
    for draft in filter(_is_served, drafts) if said else ():
        subject = {term for term in likeness.topic(draft.text) - FRAME if len(holders[term]) <= most}
        shared = Counter(one.id for term in sorted(subject) for one in holders[term])
        later = (by_id[name] for name, terms in shared.items() if name not in draft.names and terms >= len(subject) / 3)
        last = max(
            (one for one in later if _is_later(one, draft, history) and _may_end(one, draft, subject)),
            key=history.moment,
            default=None,
        )
        if last:
            yield Signed(step=Rate(target=draft.name, doubted_by=last.span.ref))


def outchosen(drafts: Drafts) -> Iterator[Signed]:
    """A line such as "not A: B does that for us" is held for what it rules out, so choosing C cannot replace it."""
    for draft in filter(_is_served, drafts):
        chosen = tools.rivals_in(draft.text, draft.value) if draft.claim.negated and not draft.claim.many else set()
        for other in drafts.with_key(draft.claim.key or "") if chosen else ():
            is_later = other.status is Status.ACTIVE and other.latest.moment > draft.latest.moment
            is_rival = not (other.claim.negated or other.is_beside) and other.value not in chosen
            if is_later and is_rival and not _is_answered(draft, other.latest.moment[0]):
                yield Signed(step=Rate(target=draft.name, doubted_by=other.latest.words.span.ref))


def proposed(drafts: Drafts, waiting: Iterable[Write]) -> Iterator[Signed]:
    """An agent's correction changes nothing until the person has seen it, but the old line is not served as sure."""
    for write in waiting:
        for step in (part for whole in write.steps for part in spelled_out(whole)):
            if step.target in drafts and (
                isinstance(step, Replace | Retire) or (isinstance(step, Amend) and step.text)
            ):
                yield Signed(step=Rate(target=step.target, doubted_by=LOG + write.id))


def _is_served(draft: Draft) -> bool:
    return draft.status is Status.ACTIVE and draft.tier is not Tier.SCRATCH and draft.kind is not Kind.OPEN_LOOP


def _is_later(later: Statement, draft: Draft, history: History) -> bool:
    moment = history.moment(later)
    is_later = later.event != draft.latest.words.event and moment > draft.latest.moment
    return is_later and not _is_answered(draft, moment[0])


def _is_answered(draft: Draft, said: datetime) -> bool:
    """The entry has been restored or edited since those words."""
    return any(time > said for time in (draft.touched, draft.restored) if time)


def _may_end(later: Statement, draft: Draft, subject: set[str]) -> bool:
    words = later.span.quote
    if wording.is_question(words) or wording.is_hearsay(words) or _is_an_exception(later):
        return False
    if found := _WITHDRAWS.search(folded(words)):
        return not likeness.denies(folded(words)[: found.start()])
    if later.errand or _is_settled_by_keys(later, draft):
        return False
    # A scolding or a task names the rule's subject too, but is not meant to last.
    is_meant = bool(later.plain) or wording.says(_OF_A_RULE, words)
    turns, shared = is_meant and wording.says(_TURNS, words), subject.intersection(later.terms)
    if draft.kind is Kind.DECISION and later.plain and (turns or wording.says(_TAKES_BACK, words)):
        return True
    if draft.kind is Kind.DECISION and later.plain is Plain.CHOICE:
        return not subject <= shared  # another choice on the same matter, and not the same one again
    bans = likeness.denies(draft.text)
    if bans and wording.says(_PUTS_AN_END, words):
        return False
    if any(_is_of(subject, term_set(clause) or set(later.terms)) for clause in _taking_back(words)):
        return True
    # The same thing, said the other way round. A "never" with more words only sets the rule a limit.
    main = term_set(re.split(r"[,;]", words)[0]) or set(later.terms)
    is_about_it = likeness.share(main - FRAME, likeness.topic(draft.text)) >= (_MOST_OF_IT if bans else _NEARLY_ALL)
    is_opposite = is_meant and is_about_it and likeness.denies(words) != bans
    return _is_of(subject, shared) and (turns or is_opposite)


def _is_of(subject: set[str], terms: set[str]) -> bool:
    shared = subject & terms
    return len(shared) >= min(_FEWEST_SHARED, len(subject)) and likeness.share(subject, shared) >= _MOST_OF_IT


def _taking_back(words: str) -> Iterator[str]:
    """Each such clause, less the words that say so."""
    clauses = map(folded, re.split(r"[,;]", words))
    return (_TAKES_BACK.sub(" ", clause) for clause in clauses if _TAKES_BACK.search(clause))


def _is_an_exception(later: Statement) -> bool:
    words = later.span.quote
    is_narrow = wording.says(wording.FOR_NOW, words) or bool(_ONE_CASE.search(folded(words)))
    return wording.is_one_off(words) or (is_narrow and later.plain not in (Plain.MARKED, Plain.STANDING, Plain.ALWAYS))


def _is_settled_by_keys(later: Statement, draft: Draft) -> bool:
    """One key has decided between them; or they choose for two parts of the project."""
    key = later.claim.key if later.claim else None
    return bool(key and draft.claim.key and key.partition(".")[2] == draft.claim.key.partition(".")[2])
