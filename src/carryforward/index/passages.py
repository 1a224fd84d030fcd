"""Cuts messages and tool calls into passages, each short enough to quote whole."""

import re
from collections.abc import Iterator

from carryforward.records.episode import Voice
from carryforward.records.session import Act, Call, Event, Speaker

LONGEST_PASSAGE = 420  # characters
_SHORT_PASSAGE = 120  # shorter than this, a paragraph is joined to the next
_LONGEST_MESSAGE = 200_000  # the archive keeps the rest
_LONGEST_CALL = 2400
_FENCE = re.compile(r"^[ \t]{0,8}```[\w+-]{0,20}[ \t]{0,8}$", re.MULTILINE)
_PARAGRAPH_END = re.compile(r"\n[ \t]{0,8}\n")
# Where a paragraph may be cut, best first: after a line, after a sentence, after a word.
_CUTS = (re.compile(r"\n"), re.compile(r"[.!?]\s|[。！？]"), re.compile(r"[\s、，]"))
_VOICES = {Speaker.PERSON: Voice.PERSON, Speaker.AGENT: Voice.AGENT, Speaker.MACHINE: Voice.MACHINE}


def voice_of(event: Event) -> Voice:
    if event.call:
        return Voice.TOOL
    return Voice.MACHINE if event.act is Act.SUMMARY else _VOICES[event.speaker]


def texts_of(event: Event) -> list[tuple[str, bool]]:
    """Each with whether it is from a fenced block."""
    if event.call:
        return [(_call_text(event.call), False)]
    if event.act is Act.TODO:  # the same list is written again at every tick
        return []
    blocks = _FENCE.split(event.words[:_LONGEST_MESSAGE])
    return [(text, number % 2 == 1) for number, block in enumerate(blocks) for text in _packed(block)]


def _packed(block: str) -> list[str]:
    found: list[str] = []
    for paragraph in _PARAGRAPH_END.split(block):
        for piece in _pieces(paragraph.strip()):
            if found and len(found[-1]) < _SHORT_PASSAGE and len(found[-1]) + len(piece) < LONGEST_PASSAGE:
                found[-1] += f"\n\n{piece}"
            else:
                found.append(piece)
    return found


def _pieces(paragraph: str) -> Iterator[str]:
    start = 0
    while len(paragraph) - start > LONGEST_PASSAGE:
        window = start + _SHORT_PASSAGE, start + LONGEST_PASSAGE
        ends = ([found.end() for found in cut.finditer(paragraph, *window)] for cut in _CUTS)
        end = next((found[-1] for found in ends if found), window[1])
        yield paragraph[start:end].strip()
        start = end
    if rest := paragraph[start:].strip():
        yield rest


def _call_text(call: Call) -> str:
    # What an edit answers is boilerplate; what it wrote is not.
    wrote = "\n".join(edit.new[:_LONGEST_CALL] for edit in call.edits)
    body = wrote if wrote and not call.failed else call.output
    return f"{call.name} {call.command[: _LONGEST_CALL // 2]}\n{body}"[:_LONGEST_CALL].strip()
