"""Finds somebody else's prose in a person's turn, where no fence or quote mark shows it: an issue, a mail, a post.

Who points at the text below, and asks about it or hands it over, did not write that text unless they say so.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from carryforward.text.phrases import Phrases, folded
from carryforward.text.sentences import Sentence

_LONGEST_INTRODUCTION = 300  # characters
_FIRST_ROWS = 3
_COLONS, _QUESTION_MARKS = (":", "："), ("?", "？")
# It points at what follows, unless it names a part of the work.
_POINTER = re.compile(
    r"\b(?:this|these|esto|este|isto|isso|ceci|ça|das|dies\w{0,2}|questo|это)\b(?! (?:\w+ )?(?:repo\w*|project|branch"
    r"|codebase|app|module|function|method|class|component|feature|bug|task|session|pr|time|way|plan|approach|idea"
    r"|changes?|steps?)\b)|\b(?:heres|here is|here are|the following|below)\b|この|これ|以下|这|這|다음"
)
_OWNING = Phrases("""
    my, our own, i wrote, i want, i need you, id like, i would like, i think we, i mean, we need, we should, lets,
    follow, in mind, remember, carefully, rule*, convention*, requirement*, preference*, instruction*, decision*,
    answers, your last, your pr, do this, do the following, do these, like this, implement, fix, ^make, change,
    規則, ルール, 规则, 要求""")
_READING = Phrases("""
    summari*, sum up, tldr, tl;dr, triage, translate, proofread, critique, paraphrase, reply to, respond to, fact-check,
    thoughts, gist, key points, takeaways, action items, zusammen*, 要約, 翻訳, 总结, 總結, 翻译, 翻譯""")
_TEXTS = Phrases("""
    article*, post, blog*, essay, text, email, e-mail, mail, letter, memo, newsletter, tweet, thread, ticket,
    bug report, transcript, excerpt, passage, paper, fixture, sample, advice, for reference, hacker news, reddit,
    stack overflow""")
# Somebody other than the two of them is its source.
_SOURCE = re.compile(
    r"\b(?!(?:i|we|you|it|that|which|and|just|as|error|log|test)s? )\w+ (?:just |also )?"
    r"(?:sent|wrote|posted|filed|shared|said|says?|told me|reported|left|suggest(?:s|ed)|recommends?)\b"
    r"|\b(?:from|by) (?:an?|one of|our|my|the|some|another)\b.{0,30}\b(?:user|customer|client|colleague|coworker|vendor"
    r"|contributor|maintainer|friend|post|article|thread)s?\b|\bi (?:just )?(?:found|received|copied|came across) th"
)
# How a document opens, whatever is said before it.
_OPENING = re.compile(
    r"\**(?:title|subject|from|to|cc|sent|author|reporter|reported by|posted by|assignee|labels)\**:\**\s"
    r"|\**(?:steps to reproduce|expected behaviou?r|actual behaviou?r|describe the bug|to reproduce)\W*$"
    r"|-{2,} ?(?:forwarded|original) message|on .{6,80} wrote:$|[\w-]{2,40} (?:opened this issue|commented)\b.{0,40}$"
    # A byline: a name, and when they wrote.
    r"|\[\d{1,2}:\d\d(?::\d\d)?(?: ?[ap]m)?\] ?(?:<\w+>|\w+:) |(?-i:[A-Z])\w+(?: \w+)? +\[?\d{1,2}:\d\d(?: ?[ap]m)?\]?$"
    r"|\S{2,40}(?: \w+)? [•·] .{0,12}\bago\b",
    re.IGNORECASE,
)
_GREETING = re.compile(r"(?:hi|hello|hey|dear|good (?:morning|afternoon))\b(?! claude| codex)[\w ]{0,30}[,!]?", re.I)
_SIGN_OFF = re.compile(r"(?:(?:best|kind|warm)(?: regards| wishes)?|regards|sincerely|cheers|thanks|thank you),", re.I)
_SIGNATURE = re.compile(r"Sent from (?:my )?[\w ]{3,30}")
_TITLE = re.compile(r"[A-Z0-9][^.!?:;,`/(]{8,70}[^\W_]")
_EDITED = re.compile(r"[A-Z].{8,}[.!]")
_POINTS_BACK = re.compile(r"^\W*(?:that|thats|this|it)\b|\babove\b|^\^")
# The person's own words again, at the end.
_TO_THE_AGENT = Phrases("""
    ^can you, ^could you, ^would you, ^what do you, ^also, ^lets, ^btw, ^by the way, ^anyway, ^from now on,
    ^going forward, ^for us, ^for this repo, ^in this repo, ^in our, ^ignore, ^my own, ^i disagree, ^i dont agree,
    ^fix, ^look into, ^implement, from me""")
_RESUMING = Phrases("^please, ^i, ^im, ^id, ^we, ^so")


def foreign(sentences: Sequence[Sentence]) -> range:
    """The places of the sentences that belong to such a text."""
    if len(sentences) < 2:
        return range(0)
    last = next((place for place in range(len(sentences) - 1, 0, -1) if _gap_before(sentences, place)), 0)
    closing = [folded(one.text) for one in sentences[last:]]
    looks_back = last > 0 and _looks_back(" ".join(closing))
    if (start := _start(sentences)) is None:
        signed = next((place for place, one in enumerate(sentences) if _SIGNATURE.fullmatch(one.text)), 0)
        return range(last if looks_back else signed)
    is_theirs = last > start and (looks_back or any(map(_TO_THE_AGENT.search, closing)))
    return range(start, last if is_theirs else len(sentences))


def resumes(text: str) -> bool:
    """Whether a paragraph after a program's output is the person's again. `text` is folded."""
    return bool(_TO_THE_AGENT.search(text) or _RESUMING.search(text))


def is_owned(introduction: str) -> bool:
    """Whether it gives what follows as the person's own. It is folded."""
    return bool(_OWNING.search(introduction)) and not _SOURCE.search(introduction)


def _start(sentences: Sequence[Sentence]) -> int | None:
    said = ""
    for number, (_, places) in enumerate(groupby(range(len(sentences)), lambda place: sentences[place].row)):
        row = list(places)
        line, after = " ".join(sentences[place].text for place in row), row[-1] + 1
        if _is_marked(sentences[row[0]]):  # then that is the text which was announced
            said = ""
        elif _opens_a_document(sentences, row, line, said if number < _FIRST_ROWS else ""):
            return row[0]
        elif number < _FIRST_ROWS:
            if (inline := _within_a_row(sentences, row)) is not None:
                return inline
            said = folded(line)
            is_set_off = after < len(sentences) and (said.endswith(_COLONS) or _gap_before(sentences, after))
            if is_set_off and not _is_marked(sentences[after]) and _hands_over(said, sentences[after]):
                return after
            if not number and _changes_register(line, sentences[after : after + 2]):
                return after
    return None


def _opens_a_document(sentences: Sequence[Sentence], row: list[int], line: str, said: str) -> bool:
    if _OPENING.match(line):
        return True
    if _GREETING.fullmatch(line):
        return row[0] > 0 or any(_SIGN_OFF.fullmatch(one.text) for one in sentences)
    stands_apart = _gap_before(sentences, row[0]) and _gap_before(sentences, row[-1] + 1)
    if not (said.endswith(_COLONS + _QUESTION_MARKS) and stands_apart and _TITLE.fullmatch(line)) or is_owned(said):
        return False
    prose = sentences[row[-1] + 1 : row[-1] + 3]
    return len(prose) == 2 and all(one.text.endswith((".", "!", "?")) and not one.item for one in prose)


def _within_a_row(sentences: Sequence[Sentence], row: list[int]) -> int | None:
    """As in "Summarise this: We ship daily. ..." and "Bob sent me this. Always ..."."""
    for place in row[:-1]:
        before, colon, _ = folded(sentences[place].text).partition(": ")
        if len(before) <= _LONGEST_INTRODUCTION // 3 and not is_owned(before):
            points = _POINTER.search(before)
            if colon and (
                _is_bare_request(before)
                or _SOURCE.search(before)
                or (points and (_READING.search(before) or _TEXTS.search(before)))
            ):
                return place
            if points and _SOURCE.search(before):
                return place + (not colon)
    return None


def _hands_over(said: str, following: Sentence) -> bool:
    if len(said) > _LONGEST_INTRODUCTION or is_owned(said):
        return False
    points, has_colon = bool(_POINTER.search(said)), said.endswith(_COLONS)
    named = [bool(words.search(said)) for words in (_SOURCE, _READING, _TEXTS)]
    if _is_bare_request(said) or (any(named) and (points or has_colon)) or sum(named) > 1:
        return True
    # People list their own wishes after a colon, but seldom ask about them.
    words, asks = len(said.split()), said.endswith(_QUESTION_MARKS)
    is_handed = (words <= 12 and (has_colon or "below" in said)) or (words <= 7 and asks)
    return points and is_handed and not following.item


def _changes_register(lead: str, following: Sequence[Sentence]) -> bool:
    """A line that is dashed off, and then edited prose: one person seldom writes both in one breath."""
    said = folded(lead)
    is_named = any(words.search(said) for words in (_SOURCE, _READING, _TEXTS))
    is_dashed_off = not lead.endswith((".", "!")) and (lead[0].islower() or is_named)
    is_edited = len(following) == 2 and all(_EDITED.fullmatch(one.text) and not one.item for one in following)
    is_lead = is_dashed_off or bool(_POINTER.search(said) and re.search(r"\bfrom\b", said))
    return is_lead and is_edited and len(said.split()) <= 12 and (is_named or not is_owned(said))


def _is_bare_request(said: str) -> bool:
    names_the_work = re.search(r"\b(?:this|these|the) \w", said)
    return len(said.split()) <= 3 and bool(_READING.search(said)) and not names_the_work


def _looks_back(closing: str) -> bool:
    """The words "What do you think?" also end the person's own proposal, so a text or its source must be named."""
    if len(closing) > _LONGEST_INTRODUCTION or not _POINTS_BACK.search(closing):
        return False
    names_it = _TEXTS.search(closing) and (
        _READING.search(closing) or re.match(r"\W*(?:thats|that is|that was) ", closing)
    )
    return bool(_SOURCE.search(closing) or names_it or closing.startswith("^"))


def _is_marked(sentence: Sentence) -> bool:
    return sentence.code or sentence.pasted or sentence.quoted


def _gap_before(sentences: Sequence[Sentence], place: int) -> bool:
    return 0 < place < len(sentences) and sentences[place].row > sentences[place - 1].row + 1
