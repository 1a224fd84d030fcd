"""Cuts messages and tool calls into passages, each short enough to quote whole."""

import re
from collections.abc import Iterator

from carryforward.episodes.episode import Source, voice_of
from carryforward.records.session import Act, Call, Event, Speaker

LONGEST_PASSAGE = 420  # characters
_SHORT_PASSAGE = 120  # shorter than this, a paragraph is joined to the next
_LONGEST_MESSAGE = 200_000  # the archive keeps the rest
_LONGEST_MACHINE_TEXT = 6000
_LONGEST_BLOCK = 1200  # of fenced code
_LONGEST_COMMAND = 240
# How much is kept of what a call gave. A file that was read or written is in the repository, and a failure is not.
_OF_FAILURE, _OF_OUTPUT, _OF_FILE, _WHOLE = 900, 400, 160, 2400
_FENCE = re.compile(r"^[ \t]{0,8}```[\w+-]{0,20}[ \t]{0,8}$", re.MULTILINE)
_PARAGRAPH_END = re.compile(r"\n[ \t]{0,8}\n")
# Where a paragraph may be cut, best first: after a line, after a sentence, after a word.
_CUTS = (re.compile(r"\n"), re.compile(r"[.!?]\s|[。！？]"), re.compile(r"[\s、，]"))


def texts_of(event: Event, *, whole: bool = False) -> list[tuple[str, bool]]:
    """Each with whether it is from a fenced block. With `whole`, much more of a call is kept."""
    if event.call:
        return [(_call_text(event.call, whole), False)]
    if event.act is Act.TODO:  # the same list is written again at every tick
        return []
    said = event.words[: _LONGEST_MACHINE_TEXT if voice_of(event) is Source.MACHINE else _LONGEST_MESSAGE]
    found = []
    for number, block in enumerate(_FENCE.split(said) if "```" in said else [said]):
        is_code = number % 2 == 1
        clipped = is_code and event.speaker is not Speaker.PERSON
        found += [(text, is_code) for text in _packed(block[:_LONGEST_BLOCK] if clipped else block)]
    return found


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


def _call_text(call: Call, whole: bool) -> str:
    # What an edit answers is boilerplate; what it wrote is not.
    wrote = "" if call.failed else "\n".join(edit.new[:_WHOLE] for edit in call.edits)
    body = wrote or call.output
    of_file = wrote or (call.read and not call.shell)
    room = _WHOLE if whole else _OF_FAILURE if call.failed else _OF_FILE if of_file else _OF_OUTPUT
    if len(body) > room:
        body = body[:room] if of_file else f"{body[: room // 2]} … {body[-room // 2 :]}"
    return f"{call.name} {call.command[: _WHOLE if whole else _LONGEST_COMMAND]}\n{body}".strip()
