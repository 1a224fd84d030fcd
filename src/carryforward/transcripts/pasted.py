"""Tells what the person typed from what they pasted: logs, code, reviews, and the agent's own words."""

import re
import zlib
from collections.abc import Sequence

from carryforward.text import squash
from carryforward.text.phrases import Phrases, folded
from carryforward.text.sentences import Sentence
from carryforward.transcripts import foreign_prose

# Lines that a program printed, or that are a program.
_PRINTED = re.compile(
    r"""(?:\[?\d{4}-\d\d-\d\d[T\ ]\d | \[?\d\d:\d\d:\d\d | at\ \S{1,200}\ ?\( | at\ (?:async|file:) | File\ " | from\ /
        | [$❯➜⎿●⏺│├└╭╰✓✔✗✘×⚠▲] | (?:/[\w.@-]{1,80}){3,20}$ | //\  | </?\w{1,20}[\ >] | \[[\w:.@/-]{2,40}\][ ]
        | npm\ (?:ERR|WARN|warn|error) | Traceback
        | \w{0,40}(?:Error|Exception|Warning|WARN|ERROR|INFO|DEBUG|FAIL|FAILED)\b[:\ ]
        | (?:error|warning|fatal|hint):)""",
    re.VERBOSE,
)
# The end of a line of code, or a place in a file.
_PRINTED_WITHIN = re.compile(r"[{};\\.](?:(?<!\.)$|(?<=\.)\w{1,4}:\d+:[\d ])")
_COLUMNS = re.compile(r"\w {4,}\w")
_MARK = re.compile(r"[●⏺⎿⚠▲]|^npm (?:ERR|WARN|warn|error)|^\[?\d{4}-\d\d-\d\d[T ]\d")
# A sentence that announces somebody else's text.
_ANNOUNCING = Phrases(
    """error*, log, logs, output, trace, stacktrace, warning*, review*, feedback, comment*, said, says, wrote, replied,
    response, report*, pasted, paste, email, message, result*, got this, getting this, see this, from the, suggest*,
    エラー, ログ, 指摘, レビュー, 結果, 错误, 錯誤, 日志, 输出, 輸出"""
)
_OWN_TEXT = Phrases("i wrote, my feedback, my comments, my review, on your, for you")
_PRESENTING = Phrases("^here is, ^heres, ^here are, below, the following, 以下, 如下")
_OF_ME = Phrases("about me, about myself, my preferences, my details, my background, remember, in mind, how i")
_SYMBOL = re.compile(r"[{}\[\]()<>=|\\/_$#*^~:;\"0-9]")
_LINKS_AND_CODE = re.compile(r"`[^`\n]{1,200}`|\]\([^)\s]{1,300}\)|https?://\S+|@?[\w.~-]{0,80}/[\w./-]+")
_PHONE_OR_DATE = re.compile(r"\b(?:is|now|me on|me at|until|till|through|by) \+?\d[\d ()-]{6,18}\d")
_SHORTEST_ECHO = 30  # letters; anything shorter can be the same by chance
_PRINTED_RUN = 3
_FEW_SYMBOLS = 6
_LONGEST_TYPED = 1200  # characters; a longer turn that is laid out as a document is one


def typed(sentences: Sequence[Sentence], agent_said: str) -> list[Sentence]:
    """Those that the person typed. `agent_said` is the agent's recent text, squashed."""
    rows = _printed(sentences)
    printed = [number for number, is_printed in enumerate(rows) if is_printed and not sentences[number].code]
    # Prose between printed lines is printed too, such as a tool's advice.
    inside = range(printed[0], printed[-1]) if len(printed) >= _PRINTED_RUN else range(0)
    theirs = foreign_prose.foreign(sentences)
    # Some front ends send every prompt as one paste.
    marks_count = not all(sentence.pasted for sentence in sentences)
    found = []
    announced: Sentence | None = None
    for number, sentence in enumerate(sentences):
        text = folded(sentence.text)
        after_gap = number > 0 and sentence.row > sentences[number - 1].row + 1
        last_paragraph = sentence.row == sentences[-1].row and sentences[number - 1] is not announced
        # After a program's output, prose is the person's again. After prose, it has to show that it is.
        is_theirs_again = rows[number - 1] or foreign_prose.resumes(text)
        if after_gap and last_paragraph and rows[number - 1] and theirs and all(rows[theirs.start : number]):
            theirs = range(theirs.start, number)
        if announced and after_gap and last_paragraph and is_theirs_again:
            announced = None
        if announced and number and sentences[number - 1].pasted and not sentence.pasted:
            announced = None
        is_inside = number in inside and not (after_gap and foreign_prose.resumes(text))
        is_inside = is_inside or number in theirs or (marks_count and sentence.pasted)
        if announced or rows[number] or is_inside or sentence.quoted or _is_echo(sentence, agent_said):
            continue
        found.append(sentence)
        ends_row = number + 1 < len(sentences) and sentences[number + 1].row > sentence.row
        presents = text.endswith((":", "：")) or _PRESENTING.search(text)
        if ends_row and presents and _ANNOUNCING.search(text) and not _OWN_TEXT.search(text):
            announced = sentence
    return found


def _printed(sentences: Sequence[Sentence]) -> list[bool]:
    """What a program's mark opens runs to the end of its line, and on through the indented lines below."""
    found: list[bool] = []
    marked_row: int | None = None
    for sentence in sentences:
        goes_on = marked_row is not None and sentence.row - marked_row <= sentence.indented
        marked_row = sentence.row if goes_on or _MARK.search(sentence.text) else None
        found.append(goes_on or _is_printed(sentence))
    return found


def _is_printed(sentence: Sentence) -> bool:
    text = sentence.text[:1000]
    if sentence.code or _PRINTED.match(text) or _PRINTED_WITHIN.search(text):
        return True
    if "    " in text and _COLUMNS.search(text):
        return True
    if len(_SYMBOL.findall(text)) <= _FEW_SYMBOLS:
        return False
    prose = _PHONE_OR_DATE.sub("", _LINKS_AND_CODE.sub("", text))
    return len(_SYMBOL.findall(prose)) > max(_FEW_SYMBOLS, 0.2 * len(prose))


def _is_echo(sentence: Sentence, agent_said: str) -> bool:
    flat = squash(sentence.text)
    return len(flat) >= _SHORTEST_ECHO and flat in agent_said


def is_surely_theirs(sentence: Sentence, whole: Sequence[Sentence], own: Sequence[Sentence]) -> bool:
    """For what would go to every project. `own` are those of the turn's sentences that pass for typed."""
    earlier = [one for one in whole if one.row < sentence.row]
    if sentence.pasted or not all(one in own for one in earlier):
        return False
    # A line without a full stop leads up to something: a text, a fixture, a post.
    leads = [folded(one.text) for one in earlier if not one.text.endswith((".", "!", "。")) and not one.item]
    if leads := [lead for lead in leads if len(lead.split()) > 2 or lead.endswith((":", "?"))]:
        return bool(_OF_ME.search(leads[-1])) and not leads[-1].endswith("?")
    # A long turn may be a paste that nothing announces. People speak of themselves where they begin.
    return sum(len(one.text) for one in own) <= _LONGEST_TYPED // 2 or not earlier


def checksum(sentence: Sentence) -> int:
    return zlib.crc32(squash(sentence.text).encode())


def checksums(parts: Sequence[Sentence]) -> tuple[int, ...]:
    """Of the prose that is somebody else's."""
    theirs, marks_count = foreign_prose.foreign(parts), not all(part.pasted for part in parts)
    return tuple(checksum(part) for place, part in enumerate(parts) if place in theirs or (marks_count and part.pasted))


def pasted_rows(parts: Sequence[Sentence]) -> set[int]:
    """The lines of a person's turn that they did not type."""
    found = {part.row for part in parts} - {part.row for part in typed(parts, agent_said="")}
    laid_out = [part.row for part in parts if part.heading or part.text.startswith("**")]
    if len(laid_out) > 1 and sum(len(part.text) for part in parts) > _LONGEST_TYPED:
        # People type before a paste, and sometimes one plain line after it.
        last = parts[-1]
        end = last.row if last.item or last.indented or last.row == laid_out[-1] else last.row - 1
        found.update(range(laid_out[0], end + 1))
    return found
