"""Words a statement so that it stands alone. It only cuts, and joins what was said: it never adds a claim."""

import re
from collections.abc import Sequence
from functools import lru_cache

from carryforward.claims import sequels
from carryforward.distill.rules.candidates import Candidate
from carryforward.distill.rules.errands import is_errand
from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.distill.rules.references import ONE_OF_MANY, POINTS_AT_LIST, POINTS_AT_WORK, dangles, may_lean
from carryforward.entries.digest import Form, Statement
from carryforward.text import file_name, file_stem, one_line, sentences, tokens
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases, folded
from carryforward.text.sentences import Sentence
from carryforward.text.terms import terms

_MOST_TOKENS = 90
_LINK = lazy(r"\[([^\]\n]{1,120})\]\([^)\s]{1,300}\)")
_FILLER = lazy(
    r"""(?:(?:ok(?:ay)?|however|specifically|so|and|also|but|yes|yeah|yep|yup|actually|well|oh|hmm+|btw|alright|anyway|additionally|plus|then)
          \b[\s,.!:—-]+ | -[ ]
        | (?:y|next|besides|no|nope|great|cool|right|sure|wait|now|perfect|thanks)[,.!:—-]+\s*
        | (?:one\ more\ thing|by\ the\ way|sorry,?\ i\ meant|i\ also\ want\ to\ mention\ that)
          [\s,:—-]+ | (?:はい|なるほど|また|另外|但是|可是|好)[、，,。]\s*){1,5}""",
    re.IGNORECASE | re.VERBOSE,
)
# Asking this makes a suggestion of the sentence before it.
_ASKS_OPINION = Phrases("^what do you think, ^wdyt, ^is this a good idea, ^is that a good idea, ^thoughts")
_RECOMMENDED = lazy(r" ?[(（](?:recommended|推奨|推荐|推薦)[)）]", re.IGNORECASE)
_OFFER = lazy(
    r"(?:(?:do you )?want me to|would you like me to|shall (?:i|we)|should (?:i|we)|how about(?: we)?) (.+?)\??$",
    re.IGNORECASE,
)
_OPTION_LABEL = lazy(r"(?:option|approach|alternative) ?\w\b[\s:.)—–-]*|\(?[A-E1-9][.):] ", re.IGNORECASE)
_CLAUSE_BREAK = lazy(r"(?:[,;]| -| —|\.\.+) (?=(?:and |but |also )+)|; | [-—] |\.\.+ ")

_OPENS_CONDITIONS = lazy(r"\b(?:if|when|unless|has|only)\b[^:]{0,40}:\W{0,3}$", re.IGNORECASE)
# A line that was wrapped in the middle of its sentence.
_BROKEN_OFF = lazy(r"(?:[をのにがはと、，,]|\b(?:the|a|an|of|to|and|or|with|for))$")
_GIVES_REASON = Phrases(
    """^because, ^otherwise, ^that way, ^this way, ^so that, ^the reason, ^since, ^reason,
    ^なぜなら, ^理由, ^因为, ^因為, ^否则, ^否則"""
)
_GENERAL = frozenset({"always", "onward", "process", "principle", "write_down"})
_MOST_FILES = 2
_MERE_HEADING = frozenset(terms("issue fix task two three note feedback change question comment request thought"))
# A reproach names the slip of the moment, and what follows it is about that slip alone.
_REPROACH = Phrases("why did you, why are you, why would you, what did you")
# Wording that takes a sentence past the work that it points at.
_OUTLASTS_WORK = frozenset({"always", "onward", "defer"})
# Wording of a clause that belongs to the task alone, and wording that saves one.
_MAKING = "(?:create|generate|build|implement|add)"
_ENDS_IN_A_TASK = lazy(rf", (?:so |and |then )?(?:please )?{_MAKING} (?:all )?the [^.]{{3,200}}\.?$", re.IGNORECASE)
_OPENS_A_CONDITION = lazy(r"(?:\w+ ){0,2}(?:before|after|when|whenever|if|once|each|every)\b", re.IGNORECASE)
_SETS_A_TASK = lazy(rf"(?:lets (?:make|{_MAKING})|{_MAKING}) ")
_A_STATEMENT = 4  # terms
_SPELLED_OUT = 12  # terms
_OF_THE_TASK = frozenset({"errand", "praise", "past"})
_LASTING = frozenset(
    {"always", "onward", "must", "should", "forbid", "prefer", "decide", "use", "changed", "ensure", "unwanted"}
)


def worded(candidate: Candidate) -> tuple[str, bool]:
    """The text, and whether it stands alone."""
    if candidate.claim and candidate.claim.text:
        return one_line(candidate.claim.text), True
    if candidate.form is Form.ANSWER:
        return _answer(candidate)
    text = tidy(candidate.sentence.text)
    if candidate.form is Form.PROPOSAL:
        text = _proposal(text)
    elif candidate.typed and not candidate.claim:
        text = without_errands(text)
    if candidate.typed:
        text = _without_its_task(text)
    text, alone = _with_antecedent(candidate, text)
    text, whole = _with_sequel(candidate, text)
    label = {Form.PROPOSAL: "Agreed: ", Form.TODO: "Left unfinished: "}.get(candidate.form, "")
    bound = POINTS_AT_WORK.search(folded(text)) and not FAMILIES.find(text) & _OUTLASTS_WORK
    # What the person asked to have remembered, and spelled out, is worth a "this" that points at nothing.
    is_spelled_out = bool(candidate.claim and candidate.claim.marked) and len(terms(text)) >= _SPELLED_OUT
    return label + _capitalised(text), (alone or is_spelled_out) and whole and not bound


def with_setting(statement: Statement) -> str:
    """ "The button" is plain once the files are named that the agent went on to change. A general rule gets none."""
    text, families = statement.text, FAMILIES.find(statement.text)
    names = list(dict.fromkeys(file_name(file) for file in statement.files if not file.endswith(".md")))
    general = statement.claim or families & _GENERAL or any(file_stem(name) in text for name in names)
    if general or not names or not statement.authority.has_person or not ONE_OF_MANY.search(folded(text)):
        return text
    return f"{text} — while working on {', '.join(names[:_MOST_FILES])}{' and more' * (len(names) > _MOST_FILES)}"


@lru_cache(maxsize=64)  # each sentence is also worded as its neighbour's setting
def tidy(text: str) -> str:
    text = one_line(_LINK.sub(r"\1", text).replace("**", ""))
    filler = _FILLER.match(text)
    return (text[filler.end() :] if filler else text) or text


def _capitalised(text: str) -> str:
    """Only where the first word is plain English: `npm` and `iOS` keep their spelling."""
    first = text.partition(" ")[0]
    plain = folded(first).rstrip(",").isalpha() and (not terms(first) or FAMILIES.find(first))
    return text[0].upper() + text[1:] if plain else text


def _answer(candidate: Candidate) -> tuple[str, bool]:
    turn = candidate.event
    question = tidy(candidate.sentence.text.removesuffix(turn.text))
    answer = _RECOMMENDED.sub("", one_line(turn.text))
    text = f"{question} → {answer}"
    if turn.detail and tokens(f"{text} {turn.detail}") <= _MOST_TOKENS:
        text += f" ({one_line(turn.detail).rstrip('.')})"
    return text, not dangles(question) and not re.match(r"\d\b", answer)


def _proposal(text: str) -> str:
    if label := _OPTION_LABEL.match(text):
        text = text[label.end() :] or text
    offer = _OFFER.match(text)
    return f"{offer[1]}." if offer else text


@lru_cache(maxsize=16)
def without_errands(text: str) -> str:
    """ "Fix the footer, and always use pnpm" keeps its second half."""
    for found in _CLAUSE_BREAK.finditer(text):
        head, tail = FAMILIES.find(text[: found.start()]), tidy(text[found.end() :])
        if head & _OF_THE_TASK and not head & _LASTING and FAMILIES.find(tail) & _LASTING and not dangles(tail):
            return tail
    return text


def _without_its_task(text: str) -> str:
    """Of "remember that prices are in cents, so create the table", the first half."""
    if (task := _ENDS_IN_A_TASK.search(text)) and not _OPENS_A_CONDITION.match(text):
        is_general = FAMILIES.find(task[0]) & _GENERAL
        return text if is_general or len(terms(text[: task.start()])) < _A_STATEMENT else f"{text[: task.start()]}."
    return text


def _with_antecedent(candidate: Candidate, text: str) -> tuple[str, bool]:
    """After the words that it leans on: its list's lead-in, the sentences before it, or the agent's question."""
    listed = candidate.sentence.item and candidate.form is not Form.PROPOSAL  # "There are two ways:" adds nothing
    if listed and (lead_in := _lead_in(candidate)):
        # One of several conditions would say something else than all of them.
        whole = f"{lead_in} {_all_items(candidate) if _OPENS_CONDITIONS.search(lead_in) else text}"
        if tokens(whole) <= _MOST_TOKENS:
            return whole, not dangles(whole)
    if POINTS_AT_LIST.search(folded(text)):
        return text, False
    if dangles(text):
        longer = _after_earlier(candidate, text, 2) or _after_question(candidate)
        return longer or text, bool(longer)
    if candidate.typed and not candidate.claim and may_lean(candidate.sentence.text):
        earlier = candidate.neighbour(-1)
        if earlier and _SETS_A_TASK.match(folded(tidy(earlier.text))):
            return text, False  # it describes that piece of work
        if earlier and not is_errand(earlier.text):
            return _after_earlier(candidate, text, 1) or text, True
    return text, True


def _after_earlier(candidate: Candidate, text: str, most: int) -> str:
    for step in range(1, most + 1):
        earlier = candidate.neighbour(-step)
        if earlier is None or earlier.code or earlier.row < candidate.sentence.row - 2 or _scolds(earlier):
            break
        text = f"{_ended(tidy(earlier.text))} {_capitalised(text)}"
        if tokens(text) <= _MOST_TOKENS and len(terms(earlier.text)) > 2 and not dangles(tidy(earlier.text)):
            return text
    return ""


def _after_question(candidate: Candidate) -> str:
    before, answer = candidate.exchange.before, one_line(candidate.sentence.text)
    if not (candidate.typed and candidate.place == 0 and before and before.text.rstrip().endswith(("?", "？"))):
        return ""
    asked = sentences.split(before.text[-1000:])
    question = tidy(asked[-1].text) if asked else ""
    related = set(terms(question)) & candidate.terms
    fits = tokens(question + answer) <= _MOST_TOKENS
    return f"{question} → {answer}" if related and fits and not dangles(question) else ""


def _all_items(candidate: Candidate) -> str:
    around, first, last = candidate.around, candidate.place, candidate.place
    while first > 0 and around[first - 1].item:
        first -= 1
    while last + 1 < len(around) and around[last + 1].item:
        last += 1
    return _joined(around[first : last + 1])


def _joined(items: Sequence[Sentence]) -> str:
    return "; ".join(tidy(sentence.text).rstrip(".") for sentence in items)


def _scolds(sentence: Sentence) -> bool:
    return bool(_REPROACH.search(folded(sentence.text)))


def _lead_in(candidate: Candidate) -> str:
    earlier = (sentence for sentence in reversed(candidate.around[: candidate.place]) if not sentence.item)
    lead_in = next(earlier, None)
    if not lead_in or not _leads_in(lead_in) or tokens(lead_in.text) > 25:
        return ""
    says_nothing = set(terms(lead_in.text)) <= _MERE_HEADING and not FAMILIES.find(lead_in.text) & _LASTING
    return "" if says_nothing else tidy(lead_in.text)


def _leads_in(sentence: Sentence) -> bool:
    return sentence.text.rstrip("* ").endswith((":", "："))


def _with_sequel(candidate: Candidate, text: str) -> tuple[str, bool]:
    """Before its reason, limit or doubt, or the list that it announces. False where it cannot be given whole."""
    last = candidate.claim.last if candidate.claim else candidate.place
    following = candidate.around[last + 1 :]
    if text.endswith((":", "：")):
        end = next((place for place, sentence in enumerate(following) if not sentence.item), len(following))
        listed = f"{text} {_joined(following[:end])}"
        return (listed, True) if end and tokens(listed) <= _MOST_TOKENS else (text, False)
    if following and not following[0].item and _BROKEN_OFF.search(text):
        return f"{text} {one_line(following[0].text)}", tokens(text + following[0].text) <= 2 * _MOST_TOKENS
    if following and candidate.typed and sequels.limits(following[0].text):
        limited = f"{_ended(text)} {_capitalised(one_line(following[0].text))}"
        return limited, tokens(limited) <= _MOST_TOKENS
    if following and any(cue.search(folded(following[0].text)) for cue in (_GIVES_REASON, _ASKS_OPINION)):
        reasoned = f"{_ended(text)} {_capitalised(tidy(following[0].text))}"
        if tokens(reasoned) <= _MOST_TOKENS:
            return reasoned, True
    return text, True


def _ended(text: str) -> str:
    return text if text.endswith(tuple(".!?:。！？：")) else f"{text}."
