"""What a "yes" or a "2" accepts: the proposal that it answers, and nothing else in the agent's message."""

import re
from collections.abc import Sequence

from carryforward.distill.rules.lexicon import FAMILIES
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases, folded
from carryforward.text.sentences import Sentence
from carryforward.text.terms import terms
from carryforward.transcripts.salience import is_acknowledgement

_YES = Phrases(
    """^yes, ^yeah, ^yep, ^yup, ^y, ^sure, ^agreed, ^agree, ^i agree, ^approved, ^sounds good, ^sounds great,
    ^makes sense, ^go ahead, ^go for it, ^do it, ^do that, ^proceed, ^please do, ^lgtm, lets do that, lets do it,
    lets do this, go with that, your recommendation, your suggestion, ^sí, ^oui, ^ja, ^sim, ^да,
    ^はい, ^お願いします, ^それで, ^進めて, ^好, ^可以, ^同意, ^对, ^對, ^是的, ^네"""
)
# These accept only when they are the whole turn: "ok, now fix the footer" accepts nothing.
_BARE_YES = lazy(r"(?:ok|okay|k|fine|good|great|perfect)\W{0,3}(?:go ahead|do it|please|proceed|go)?\W{0,3}")
_RESERVATION = Phrases("but, no, not, dont, except, instead, however, wait, けど, ですが, 但是, 不过, 不過, 不要")
_CHOICE = lazy(
    r"""^\W{0,2}(?P<bare>[1-9a-e])(?:\W{0,2}$|[.,)]\ (?:please|because|since|it|that)|\ please|で|にし|案)
      | (?:option|approach|alternative|go\ with|lets\ do|方案|案|選項|选项)\ ?\#?
        (?P<named>[1-9]|[b-e]|a(?!\ [a-z]{4}))(?![a-z0-9])
      | the\ (?P<ordinal>first|second|third)\ (?:one|option|approach)""",
    re.VERBOSE,
)
_ORDINALS = {"first": "1", "second": "2", "third": "3"}
_LABEL = lazy(
    r"[\s#*>-]{0,12}(?:(?i:option|approach|alternative|方案|案|選項|选项) ?(?P<named>[1-9A-Ea-e])\b"
    r"|\(?(?P<bare>[1-9A-Ea-e])[.):：])"
)
_INLINE_OPTION = lazy(
    r"(?:\b[Oo]ption |\()(?P<label>[1-9A-Ea-e])[:)] ?(?P<text>.{3,200}?)(?=,? or |[.;?](?: |$)|, \(|$)"
)
_OPENING = 120
_CLOSING_SENTENCES = 4

# For `confirms`. These are wider, since they only check what a model has found, and find nothing by themselves.
_ANY_YES = Phrases(
    """yes, yep, yeah, yup, ^ya, ^y, ^sure, agree*, approved, correct, exactly, lgtm, makes sense, sounds good,
    sounds great, sounds right, looks good, good idea, youre right, you are right, go ahead, go for it, go with,
    proceed, do it, do that, do this, do both, do all, please do, i like, recommend*, your suggestion*, first one,
    second one, third one, the latter, the former, ^si, sí, vale, dale, oui, ^ja, ^sim, да, はい, お願い,
    それで, 進めて, いいです, 了解, ^好, 可以, 同意, ^对, ^對, 採用, 采用, ^네, 좋"""
)
# These accept only what they go on to name: "ok, now fix the footer" accepts nothing about the database.
_GO_ON = Phrases("ok, okay, fine, good, great, perfect, lets, let us, i prefer, implement*, apply, fix, add, して, 修")
_REFUSAL = Phrases(
    """^no, ^nope, ^nah, ^not, ^never, ^dont, ^do not, ^stop, ^wait, ^why, lets not, not ok*, not good, not sure,
    not correct, not fine, disagree, dont agree, dont like, dont do, dont go, いいえ, 違, やめ, しないで, 不要,
    不好, 不对, 不對, 不可以, 不同意"""
)
# "2" or "B." at the start of a reply, or "option 2" anywhere in it.
_ANY_CHOICE = lazy(r"(?:^\W{0,2}|(?:option|approach|案) ?)(\d(?![0-9a-z])|[a-e](?=$|[.,):]))|option ([a-e])\b")
# A line of the agent's that begins an option.
_OPTION_LINE = lazy(r"^[\W_]{0,8}(?:(?:option|approach|方?案) ?([\da-e])\b|([\da-e])[.):])", re.MULTILINE)


def may_accept(turn: str) -> bool:
    opening = folded(turn[:_OPENING]).strip()
    first_clause = re.split(r"[.!\n。]", opening)[0]
    if _RESERVATION.search(first_clause) or first_clause.endswith(("?", "？")):
        return False
    return bool(_CHOICE.search(opening) or _YES.search(opening) or _BARE_YES.fullmatch(opening))


def accepted(turn: str, message: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The sentences of the agent's message that the person's turn accepts."""
    if not may_accept(turn):
        return []
    if choice := _CHOICE.search(folded(turn[:_OPENING]).strip()):
        return _option(choice["bare"] or choice["named"] or _ORDINALS[choice["ordinal"]], message, sentences)
    prose = [sentence for sentence in sentences if not sentence.code and not sentence.heading]
    proposals = [sentence for sentence in prose if "propose" in FAMILIES.find(sentence.text)]
    questions = [sentence for sentence in prose[-_CLOSING_SENTENCES:] if sentence.text.endswith(("?", "？"))]
    if len(questions) > 1 or any(" or " in question.text for question in questions):
        # "Yes" to a choice takes the agent's recommendation, and neither branch of the question.
        return [sentence for sentence in proposals if not sentence.text.endswith(("?", "？"))]
    return [sentence for sentence in prose if sentence in proposals or sentence in questions]


def _option(label: str, message: str, sentences: Sequence[Sentence]) -> list[Sentence]:
    """The first sentence of the option so labelled. Of several lists, one that says "option" wins, then the last."""
    inline = [
        Sentence(found["text"], sentence.row)
        for sentence in sentences
        for found in _INLINE_OPTION.finditer(sentence.text)
        if found["label"].lower() == label and len(_INLINE_OPTION.findall(sentence.text)) > 1
    ]
    rows = [
        (bool(found["named"]), row)
        for row, line in enumerate(message.split("\n"))
        if (found := _LABEL.match(line)) and (found["named"] or found["bare"]).lower() == label
    ]
    if inline or not rows:
        return inline[-1:]
    on_row = [sentence for sentence in sentences if sentence.row == max(rows)[1] and not sentence.code]
    return [sentence for sentence in on_row if len(sentence.text) > len("**Option 1.**")][:1]


def confirms(words: str, proposal: str, message: str) -> bool:
    """Whether the person's words agree to this sentence of the agent's message, as a model claims."""
    text = folded(words).strip()
    if _REFUSAL.search(text) or text.endswith(("?", "？")):
        return False
    if chosen := {number or letter for number, letter in _ANY_CHOICE.findall(text)}:
        before = message[: message.find(proposal) + len(proposal)]
        options = [named or bare for named, bare in _OPTION_LINE.findall(before.casefold())]
        return not options or options[-1] in chosen or any(f"option {one}" in folded(proposal) for one in chosen)
    if _ANY_YES.search(text) or is_acknowledgement(text):
        return True
    return bool(_GO_ON.search(text) and set(terms(text)) & set(terms(proposal)))
