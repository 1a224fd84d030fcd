"""What can be measured of one sentence within its own session. Each name starts with its family."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import chain, repeat
from operator import attrgetter

from carryforward.distill.rules.candidates import Candidate
from carryforward.distill.rules.errands import GIT_CHORE
from carryforward.distill.rules.exchanges import Exchange
from carryforward.distill.rules.kinds import kind_of
from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.distill.rules.references import POINTS_AT_WORK
from carryforward.distill.rules.standalone import without_errands
from carryforward.entries.digest import Form
from carryforward.text import tokens
from carryforward.text.phrases import folded, words
from carryforward.text.sentences import LONGEST_MESSAGE
from carryforward.text.terms import terms

Signals = dict[str, float]

# A pattern that opens with its rarest character is found several times sooner, so some look behind for the rest.
_SHAPES = {
    "lower_case": re.compile(r"\A[a-z]"),
    "question": re.compile(r"[?？]\W{0,3}$"),
    "lead_in": re.compile(r"[:：]\W{0,3}$"),
    "code_name": re.compile(r"[`A-Z_-](?:(?<=`)|(?<=[a-z][A-Z])|(?<=\w_)\w|(?<=\s-)-\w)"),
    "file": re.compile(r"[./](?:(?<=\w\.)[a-z]{2,4}\b|(?<=\w/)\w)"),
    "link": re.compile(r"https?://"),
    "number": re.compile(r"\d(?<![\w.]\d)\d*\b"),
    "proper_name": re.compile(r"[A-Z](?<=[a-z,] [A-Z])[A-Za-z]"),
    "capitals": re.compile(r"[A-Z](?<!\w[A-Z])[A-Z]{2,}\b"),
    "quotation": re.compile(r"[\"“「]"),
    "brackets": re.compile(r"[(（]"),
    "clauses": re.compile(r"[,;、，]| - | — "),
    "bold": re.compile(r"\*\*"),
    "emoji": re.compile("[\u2600-\u27bf\U0001f300-\U0001faff]"),
    "negation": re.compile(
        r"[nNwWなま不](?i:(?<=\bn)(?:ot?|ever)\b|(?<=\bw)ithout\b|(?<=n)['’]t\b|(?<=な)い|(?<=ま)せん|(?<=不))"
    ),
}
_SHAPE_SEARCHES = [(f"shape:{name}", pattern.search) for name, pattern in _SHAPES.items()]
# Turns of phrase that no list of words catches. They are matched in folded text.
_GRAMMAR = {
    "always_verb": re.compile(r"(?:^|\b(?:should|must|to|we|you|please|and) )(?:always|never|only)\b"),
    "clause_forbids": re.compile(r"(?:^|[,;-] |\b(?:and|but|please|so) )(?:dont|do not|never|no need)\b"),
    "class_should": re.compile(
        r"\b(?:all|every|each|any|no|only|we|you|\w{3,20}s) (?:\w{1,20} ){0,3}(?:should|must|has to|have to|cannot)\b"
    ),
    "thing_should": re.compile(r"\b(?:the|this|that|it) (?:\w{1,20} ){0,3}(?:should|must|needs? to)\b"),
    "own_taste": re.compile(r"\bi (?:hate|love|like|prefer|(?:dont|do not) (?:like|want|care|see)|always|never)\b"),
    "chore": re.compile(r"\b(?:we|i|you) (?:still |also |really )?need to\b"),
    "git_chore": GIT_CHORE,
    "going_on": re.compile(r"\b(?:is|are|am|im|its|was|were) (?:not |still |now )?\w{3,20}ing\b"),
    "cites_error": re.compile(r"\b(?:error|warning|exception|exit status|failed)\b.{0,12}[:\"]|(?:written|saved) to:"),
    "this_work": POINTS_AT_WORK,
    "points_at_file": re.compile(r"@\S{1,80}[./]|/(?:users|home|tmp)/"),
}
_LENGTHS = (6, 10, 16, 26, 45, 75)  # tokens
_LENGTH_NAMES = [f"shape:over_{least}_tokens" for least in _LENGTHS]
_USUAL_GRAMS = 20
# Single words are held back, since few projects teach what each one is worth.
_WORD_SHARE = 0.7
# The more of these families one sentence draws on, the surer; a sum of single weights cannot say that.
_OF_RULES = frozenset(
    """always onward must should ensure forbid prefer unwanted decide use contrast changed reason principle only breadth
    quality define reminder""".split()  # noqa: SIM905
)
_OF_TASKS = frozenset({"errand", "inquiry", "symptom", "momentary", "cosmetic", "past", "praise"})
# Wording that speaks for the sentences beside it as well.
_CARRIES_OVER = frozenset({"always", "onward", "reason", "write_down", "reminder", "principle", "symptom", "unwanted"})


class Context:
    """What the whole session says about each of its sentences."""

    def __init__(self, exchanges: Sequence[Exchange], found: Sequence[Candidate], summary: str) -> None:
        self.summarised = set(terms(summary[:LONGEST_MESSAGE]))
        self.turns = len(exchanges)
        self.turn_terms: list[set[str]] = [set() for _ in exchanges]
        self.turn_families: list[set[str]] = [set() for _ in exchanges]
        for candidate in found:
            if candidate.typed:
                self.turn_terms[candidate.exchange.number] |= candidate.terms
                self.turn_families[candidate.exchange.number] |= candidate.families
        self.last_turn_with = {term: number for number, said in enumerate(self.turn_terms) for term in said}
        self.replies_with = Counter(chain.from_iterable(exchange.terms_of_reply for exchange in exchanges))
        self.next_loudness = [exchange.loudness.value for exchange in exchanges[1:]] + [1.0]
        self._of_message: dict[tuple[int, int, Form], Signals] = {}

    def of_message(self, candidate: Candidate) -> Signals:
        """Those that all the sentences of its message share."""
        key = candidate.exchange.number, id(candidate.event), candidate.form
        if key not in self._of_message:
            self._of_message[key] = _of_message(candidate, self)
        return self._of_message[key]


def signals(candidate: Candidate, context: Context) -> Signals:
    """All but those `of_place`."""
    text = without_errands(candidate.sentence.text) if candidate.typed else candidate.sentence.text
    # The model of the agent's own sentences weighs no single words.
    own = _of_wording(text) if candidate.form in (Form.REPORT, Form.TODO) else of_text(text)
    return _form(candidate) | _response(candidate, context) | own


def of_text(text: str) -> Signals:
    """Those that need nothing but the sentence."""
    said = words(text)
    start, named = FAMILIES.opening(said), list(map("word:".__add__, said))
    openings = (f"word:^{' '.join(said[start : start + size])}" for size in (1, 2))
    grams = dict.fromkeys(chain(named, map(" ".join, zip(named, said[1:], strict=False)), openings))
    # A long sentence has more words, and is not more of a rule for that.
    share = _WORD_SHARE / math.sqrt(max(1, len(grams) / _USUAL_GRAMS))
    return _of_wording(text) | dict.fromkeys(grams, share)


def _of_wording(text: str) -> Signals:
    length, families, plain = tokens(text), FAMILIES.find(text), folded(text)
    names = [f"wording:{family}" for family in sorted(families)]
    names += [f"wording:{name}" for name, pattern in _GRAMMAR.items() if pattern.search(plain)]
    names += [name for name, search in _SHAPE_SEARCHES if search(text)]
    names += _LENGTH_NAMES[: bisect_left(_LENGTHS, length)]
    degrees = {
        "wording:of_rules": math.sqrt(len(families & _OF_RULES)),
        "wording:of_tasks": math.sqrt(len(families & _OF_TASKS)),
        "shape:length": math.log1p(length / 5),
    }
    return dict.fromkeys(names, 1.0) | degrees


def _form(candidate: Candidate) -> Signals:
    sentence = candidate.sentence
    found: Signals = {f"form:{candidate.form}": 1, "shape:terms": math.log1p(len(candidate.terms)) / 2}
    found |= {"shape:list_item": sentence.item, "shape:heading": sentence.heading, "shape:indented": sentence.indented}
    found[f"wording:kind_{kind_of(candidate)}"] = 1
    for side, step in (("before", -1), ("after", 1)):
        if neighbour := candidate.neighbour(step):
            for family in sorted(FAMILIES.find(neighbour.text) & _CARRIES_OVER):
                found[f"{side}:{family}"] = 1
    if claim := candidate.claim:
        found |= {"wording:marked": claim.marked, "wording:standing": claim.standing, "wording:keyed": bool(claim.key)}
    return found


def of_place(candidate: Candidate, context: Context) -> Signals:
    """Those that need no look at the sentence."""
    message, quote = candidate.event.text[:LONGEST_MESSAGE], candidate.sentence.text
    start = max(0, message.find(quote))
    return context.of_message(candidate) | {
        "place:text_before": math.log1p(start / 200),
        "place:text_after": math.log1p(max(0, len(message) - start - len(quote)) / 200) / 2,
        "place:opens_message": candidate.place == 0,
        "place:ends_message": candidate.place == len(candidate.around) - 1,
        "place:deep_in_message": math.log1p(candidate.place) / 2,
    }


def _of_message(candidate: Candidate, context: Context) -> Signals:
    exchange, around, opening = candidate.exchange, candidate.around, FAMILIES.find(candidate.exchange.opening)
    found: Signals = {
        "place:first_turn": exchange.number == 0,
        "place:last_turn": exchange.number == context.turns - 1,
        "place:session_length": math.log(context.turns) / 3,
        "place:only_sentence": len(around) <= 1,
        "place:message_length": math.log1p(len(around)) / 2,
        "place:formatted_message": any(sentence.heading or "**" in sentence.text for sentence in around[:60]),
        "place:beside_a_paste": sum(map(len, map(attrgetter("text"), around))) < len(candidate.event.text) / 2,
        "place:closing_message": candidate.event is exchange.closing,
        "place:answers_question": exchange.is_asked,
        "loudness:salience": exchange.loudness.value / 3,
        "loudness:interrupted": exchange.interrupted,
        "loudness:next_turn": context.next_loudness[exchange.number] / 3,
        "response:instructions_changed": exchange.changed_instructions,
        "response:files_changed": math.log1p(len(exchange.changed)) / 2,
        "response:no_reply": not exchange.work,
        "response:no_tools": not exchange.calls,
        "response:conceded": "concede" in opening,
        "response:promised": bool(opening & {"onward", "always", "write_down"}),
    }
    carried_over = sorted(context.turn_families[exchange.number] & _CARRIES_OVER)
    found |= {f"turn:{family}": 1 for family in carried_over}
    return {name: value for name, value in found.items() if value}


def _response(candidate: Candidate, context: Context) -> Signals:
    """What the agent, and then the person, did with it. None of this depends on the language."""
    exchange, own, size = candidate.exchange, candidate.terms, len(candidate.terms) + 2
    later = [term for term in own if context.last_turn_with.get(term, -1) > exchange.number]
    found: Signals = {
        "response:written_down": len(own & exchange.terms_written_down) / size,
        "response:in_code": len(own & exchange.terms_of_edits) / size,
        "response:summarised": len(own & context.summarised) / size,
        "response:returned_to": len(later) / size,
        "response:session_topic": math.fsum(map(math.log1p, map(context.replies_with.get, own, repeat(0)))) / size / 2,
    }
    if candidate.typed:
        found["response:restated"] = len(own & exchange.terms_of_reply) / size
        found["response:from_agent"] = len(own & exchange.terms_before) / size
    else:
        found["response:asked_for"] = len(own & context.turn_terms[exchange.number]) / size
    return found
