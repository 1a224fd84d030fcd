"""Finds where the person says, in chat, that a line which the session was given is wrong."""

from collections.abc import Sequence

from carryforward.entries.entry import Entry
from carryforward.text import sentences
from carryforward.text.likeness import share
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

# Said of a statement, and hardly ever of code.
_ENDED = Phrases(
    """no longer true, not true any*, isnt true any*, no longer appl*, doesnt apply any*, does not apply any*,
    no longer hold*, doesnt hold any*, no longer the case, not the case any*, no longer valid, never said,
    もう違, 当てはまらな, 不再适用, 不再適用, 不再成立"""
)
_UNTRUE = Phrases("not true, isnt true, untrue")
# Said of a statement or of code, so the sentence has to show which.
_WRONG = Phrases(
    """is wrong, thats wrong, its wrong, was wrong, is incorrect, thats incorrect, is false, is mistaken, is not right,
    isnt right, is not correct, isnt correct, out of date, outdated, obsolete, is stale,
    間違, 古い, 不对, 不對, 错的, 錯的, 过时, 過時"""
)
_DISMISSAL = Phrases("^drop, ^retire, ^scrap, ^please drop, ^please retire, ^stop carrying")
# What people call a line that was recalled.
_RECALLED = Phrases(
    """carried, recalled, remembered, your memory, from memory, memory line, memory entry, that memory,
    the memory about, the brief, your brief, rule about, rule that, note about, line about, entry about, decision about,
    constraint about, that rule, this rule, 記憶, 记忆"""
)
# ...and what they call one after naming its topic: "the pnpm rule".
_STATEMENT = Phrases("rule, decision, constraint, convention, ルール, 规则, 規則")
# A doubt, a supposition or a denial of the doubt.
_UNSURE = Phrases(
    """if, whether, unless, maybe, might, perhaps, in case, not sure, dont think, not outdated, not obsolete,
    not out of date, isnt outdated, isnt obsolete"""
)
_OWN_TERMS = frozenset(terms("rule decision constraint convention line entry note memory brief wrong true longer"))
_MOST_OF_IT = 0.6


def disputed(said: str, before: str, given: Sequence[Entry]) -> list[Entry]:
    """`before` is the agent's message that the person's answers. Where it is unclear which line is meant, none is."""
    found: dict[str, Entry] = {}
    for sentence in sentences.split(said):
        if not (sentence.code or sentence.quoted) and (entry := _target(sentence.text, before, given)):
            found[entry.id] = entry
    return list(found.values())


def may_hold_one(said: str) -> bool:
    text = folded(said)
    return any(phrases.search(text) for phrases in (_ENDED, _UNTRUE, _WRONG)) or bool(_RECALLED.search(text))


def _target(sentence: str, before: str, given: Sequence[Entry]) -> Entry | None:
    text = folded(sentence)
    untrue, recalled = _ENDED.search(text) or _UNTRUE.search(text), _RECALLED.search(text)
    denial = untrue or _WRONG.search(text) or (recalled and _DISMISSAL.search(text))
    if not denial or _UNSURE.search(text) or text.endswith(("?", "？")):
        return None
    cited = [entry for entry in given if entry.id in text or entry.provenance[0].ref.casefold() in text]
    if len(cited) == 1:
        return cited[0]
    # What follows the denial is the correction, which may well agree with another line.
    topic = set(terms(text[: denial.start()])) - _OWN_TERMS or set(terms(text[denial.end() :])) - _OWN_TERMS
    if recalled and topic and (named := _only_best(given, topic, least=0)):
        return named
    if untrue or _STATEMENT.search(text):
        # "The lint rule for imports is wrong" is about code, unless its words are the line's own.
        within = [entry for entry in given if share(topic, set(terms(entry.text))) > _MOST_OF_IT]
        if named := _only_best(within, topic, least=0):
            return named
    if '"' in sentence or "“" in sentence:
        return _only_best(given, topic, least=_MOST_OF_IT)
    # "That is no longer true", of a line that the agent has just repeated.
    points_back = (recalled or _ENDED.search(text)) and not set(terms(text[: denial.start()])) - _OWN_TERMS
    return _only_best(given, set(terms(before)), least=_MOST_OF_IT) if points_back else None


def _only_best(entries: Sequence[Entry], topic: set[str], least: float) -> Entry | None:
    """The entry that shares most terms with the topic, if none ties with it and they are this share of its own."""
    shared = [(len(topic & (own := set(terms(entry.text)))), share(own, topic), entry) for entry in entries]
    ranked = sorted((row for row in shared if row[0] and row[1] >= least), key=lambda row: -row[0])
    return ranked[0][2] if ranked and (len(ranked) == 1 or ranked[0][0] > ranked[1][0]) else None
