"""Finds somebody else's prose in a person's turn, where no fence or quote mark shows it: an issue, a mail, a post."""

import re
from collections.abc import Sequence
from itertools import groupby

from carryforward.distill.sentences import Sentence
from carryforward.distill.word_lists import Phrases, folded

# A request about a text has something to do with it, or a name for it, and points at it.
_READING = Phrases("""
    summari*, sum up, tldr, tl;dr, triage, translate, proofread, critique, paraphrase, rewrite, reword, reply to,
    respond to, fact-check, fact check, what do you think, what do you make of, your take, your opinion, thoughts,
    do you agree, reasonable, make sense of, gist, key points, takeaways, is this true, what does this mean,
    resume este, resumir, résume, traduce, traduis, traduza, zusammen*, übersetz*,
    要約, まとめ, 翻訳, どう思, 总结, 總結, 翻译, 翻譯, 摘要""")
_TEXTS = Phrases("""
    article*, post, blog*, essay, email*, e-mail*, mail, letter, memo, newsletter, tweet, thread, ticket, bug report,
    github issue, an issue from, issue from, issue that, this issue someone, transcript, excerpt, passage, paper,
    readme, cv, resume, bio, cover letter, job ad, job description, announcement, press release, complaint, testimonial,
    hacker news, reddit, stack overflow, stackoverflow, slack, discord, forum, 記事, メール, 文章, 邮件, 郵件""")
_SOMEBODY = re.compile(
    r"\b(?:from|by) (?:an?|one of|our|my|the|some|another)\b.{0,30}\b"
    r"(?:user|customer|client|colleague|coworker|vendor|supplier|contributor|maintainer|candidate|team|friend|project)s?\b"
    r"|\b(?:someone|somebody|a user|a customer|a client|a colleague|a contributor|they|he|she)\b.{0,30}"
    r"\b(?:sent|wrote|posted|filed|opened|shared|said|says|reported|left|asked)\b"
    r"|\b(?:i (?:just )?(?:found|received|copied|read|came across)|found|copied|forwarded|forwarding|pasting) "
    r"(?:this|these)\b|\b(?:this|these) (?:just )?(?:came in|landed|arrived)\b"
)
_POINTING = Phrases("""
    this, these, here, heres, following, below, above, that, este, esto, ce, cet, ceci, dies*,
    この, これ, 以下, 这, 這""")
_LONGEST_INTRODUCTION = 300  # characters
# How a document opens or closes, whatever is said before it.
_FIELD = re.compile(
    r"\**(?:title|subject|from|to|cc|sent|author|reporter|reported by|posted by|assignee|labels)\**:\**\s|"
    r"\**(?:steps to reproduce|expected behaviou?r|actual behaviou?r|describe the bug|to reproduce)\W*$|"
    r"-{2,} ?(?:forwarded|original) message|on .{6,80} wrote:$|[\w-]{2,40} (?:opened this issue|commented)\b.{0,40}$",
    re.IGNORECASE,
)
_GREETING = re.compile(r"(?:hi|hello|hey|dear|good (?:morning|afternoon))\b(?! claude| codex)[\w ]{0,30}[,!]?", re.I)
_SIGN_OFF = re.compile(r"(?:(?:best|kind|warm)(?: regards| wishes)?|regards|sincerely|cheers|thanks|thank you),", re.I)
_CHAT_LINE = re.compile(
    r"\[\d{1,2}:\d\d(?: ?[AP]M)?\] ?(?:<\w+>|\w+:) |[A-Z]\w+(?: [A-Z]\w+)? +\[?\d{1,2}:\d\d(?: ?[AP]M)?\]?$"
)
_TITLE = re.compile(r"[A-Z0-9][^.!?:;,`/(]{8,70}[^\W_]")
# The person's own words again, at the end.
_TO_THE_AGENT = Phrases("""
    ^can you, ^could you, ^would you, ^what do you, ^also, ^lets, ^btw, ^by the way, ^anyway, ^from now on,
    ^going forward, ^for us, ^for this repo, ^in this repo, ^in our, ^ignore""")
_RESUMING = Phrases("^please, ^i, ^im, ^id, ^we, ^so")


def foreign(sentences: Sequence[Sentence]) -> range:
    """The places of the sentences that belong to such a text."""
    if len(sentences) < 2:
        return range(0)
    rows = [list(places) for _, places in groupby(range(len(sentences)), lambda place: sentences[place].row)]
    last = _last_paragraph(sentences)
    closing = folded(" ".join(one.text for one in sentences[last:]))
    start = _start(sentences, rows)
    is_request = last > 0 and len(closing) <= _LONGEST_INTRODUCTION and _is_about_a_text(closing)
    if start is None:
        size = sum(len(one.text) for one in sentences[:last])
        return range(last if is_request and last > 1 and size > len(closing) and _points_up(closing) else 0)
    is_theirs = last > start and (is_request or _TO_THE_AGENT.search(closing))
    return range(start, last if is_theirs else len(sentences))


def resumes(text: str) -> bool:
    """Whether a paragraph after a program's output is the person's again. `text` is folded."""
    return bool(_TO_THE_AGENT.search(text) or _RESUMING.search(text))


def _start(sentences: Sequence[Sentence], rows: list[list[int]]) -> int | None:
    said = ""
    for number, row in enumerate(rows):
        first, line = sentences[row[0]], " ".join(sentences[place].text for place in row)
        if first.code or first.pasted or first.quoted:  # that is the text which was announced
            said = ""
            continue
        stands_apart = _gap_before(sentences, row[0]) and _gap_before(sentences, row[-1] + 1)
        follows_a_request = said.endswith((":", "?", "：", "？")) and number <= 2
        if _FIELD.match(line) or _CHAT_LINE.match(line):
            return row[0]
        if _GREETING.fullmatch(line) and (number or any(_SIGN_OFF.fullmatch(one.text) for one in sentences)):
            return row[0]
        if (
            follows_a_request
            and stands_apart
            and not first.item
            and _TITLE.fullmatch(line)
            and _is_prose(sentences, row)
        ):
            return row[0]
        for place in row if number < 3 else ():
            text = folded(sentences[place].text)
            before, colon, after = text.partition(": ")
            if (
                colon
                and after
                and len(before) <= _LONGEST_INTRODUCTION // 3
                and _is_about_a_text(before)
                and place + 1 < len(sentences)
            ):
                return place
        said = folded(line)
        is_set_off = said.endswith((":", "：")) or _gap_before(sentences, row[-1] + 1)
        if is_set_off and number < 3 and len(said) <= _LONGEST_INTRODUCTION and _is_about_a_text(said):
            following = sentences[row[-1] + 1 : row[-1] + 2]
            if following and not (following[0].code or following[0].pasted or following[0].quoted):
                return row[-1] + 1
    return None


def _is_about_a_text(text: str) -> bool:
    points = bool(_POINTING.search(text)) or text.endswith((":", "："))
    reads, names = _READING.search(text), _TEXTS.search(text)
    if reads and len(text.split()) <= 3:
        return True
    named_here = names and _POINTING.search(text[max(0, names.start() - 25) : names.end() + 10])
    return points and bool(
        (reads and (names or len(text.split()) <= 10))
        or _SOMEBODY.search(text)
        or (named_here and text.endswith((":", "?")))
    )


def _points_up(closing: str) -> bool:
    """The words "What do you think?" also end the person's own proposal."""
    return bool(_TEXTS.search(closing) or _SOMEBODY.search(closing) or re.search(r"summari|translat|tl;?dr", closing))


def _is_prose(sentences: Sequence[Sentence], title: list[int]) -> bool:
    following = sentences[title[-1] + 1 : title[-1] + 3]
    return len(following) == 2 and all(one.text.endswith((".", "!", "?")) and not one.item for one in following)


def _gap_before(sentences: Sequence[Sentence], place: int) -> bool:
    return 0 < place < len(sentences) and sentences[place].row > sentences[place - 1].row + 1


def _last_paragraph(sentences: Sequence[Sentence]) -> int:
    return next((place for place in range(len(sentences) - 1, 0, -1) if _gap_before(sentences, place)), 0)
