"""Reads INDEX.md back: which lines stand where, and in which words."""

import re
from dataclasses import dataclass, field

from carryforward.entries import paths
from carryforward.errors import InvalidError
from carryforward.hook import handover
from carryforward.recall.brief import IN_CONFLICT
from carryforward.text import fingerprint, one_line
from carryforward.tree.disk import Shown

LEFT_OUT, PROSE, QUOTE = "do not carry", "prose", "quote"
HANDOVER = handover.HEADING.lstrip("# ").lower()
FOOTER = '<!-- Reword, delete or add lines, or move them to or from "Do not carry". Revision {} -->'
_EXAMPLE = "# Brief\n\n- Never commit to main.\n\n# Do not carry\n"
_REVISION = re.compile(r"<!--.{0,200}\bRevision (\w{1,64})\s{0,20}-->")
_ITEM = re.compile(r"\s*+(?:[-*+•–]|\d{1,3}[.)])(?:\s++(.*)|$)")
_HEADING = re.compile(r" {0,3}#{1,6}+\s*+(.*)")
_ID = re.compile(r"<!--\s*([0-9a-f]{8,16})\s*-->")
_CITATION = re.compile(r"(.*)\((?:[^(),]{1,99}, ){0,3}(?:sessions|log)/[\w.#-]+\)(?::.*|(.*))")  # who, when, where
_QUOTED = re.compile(r"\s*+>")
_IGNORED = re.compile(r"\s*+(?:<!--.*-->|[-*_]{3,})?\s*+")


@dataclass
class IndexLine:
    number: int
    section: str  # its heading, in lower case
    raw: str

    @property
    def id(self) -> str:
        return "".join(_ID.findall(self.raw)[-1:])

    @property
    def text(self) -> str:
        """Without its id, its citation, our mark, or why it was left out."""
        bare = _ID.sub(" ", self.raw).replace(IN_CONFLICT, " ")
        return one_line(" ".join(filter(None, cited.groups())) if (cited := _CITATION.match(bare)) else bare)

    @property
    def shown(self) -> Shown:
        return Shown(self.section, fingerprint(self.text, length=8))


@dataclass
class Index:
    lines: list[IndexLine]
    prose: list[IndexLine]
    revision: str = ""
    divided: bool = False  # it has the heading "Do not carry"
    # The hand-over is a block quote, so that no line of it is taken for an entry, even with its heading gone.
    handover: list[IndexLine] = field(default_factory=list)

    @property
    def keeps_handover(self) -> bool:
        return any(line.section != LEFT_OUT for line in self.handover)

    def base(self) -> dict[str, Shown]:
        """What a later edit is compared with. It holds no words."""
        checksums = (line.shown.checksum for line in (*self.prose, *self.handover))
        found = {line.id: line.shown for line in self.lines} | {one: Shown(PROSE, one) for one in checksums}
        return found | {line.id: Shown(QUOTE, "") for line in self.handover[:1]}


def parse(text: str) -> Index:
    index, section, below_footer = Index([], []), "", False
    last: IndexLine | None = None
    for number, row in enumerate(text.split("\n"), 1):
        item, heading = _ITEM.fullmatch(row), _HEADING.fullmatch(row)
        if _QUOTED.match(row) and not (last and row[0].isspace()):
            index.handover.append(IndexLine(number, section, row))
            last = None
        elif revision := None if item else _REVISION.search(row):
            index.revision, last, below_footer = revision[1], None, True
        elif last and not item and row.strip() and (row[0].isspace() or not (last.id or heading)):
            last.raw += f" {row.strip()}"  # the editor wrapped it
        elif _IGNORED.fullmatch(row):
            last = None
        elif item:
            last = IndexLine(number, section, item[1] or "")
            index.lines.append(last)
            # A new line at the very end was appended by somebody who wants it carried.
            last.section = "" if below_footer and not last.id else section
        elif heading:
            name, last, below_footer = one_line(heading[1]).strip(" #:").lower(), None, False
            index.divided |= name == LEFT_OUT
            # A heading of the person's own below "Do not carry" must not carry what stands under it.
            section = "" if name == "brief" else section if section == LEFT_OUT else name
        else:
            (index.handover if section == HANDOVER else index.prose).append(IndexLine(number, section, row))
            last = None
    return index


def check(index: Index, base: dict[str, Shown]) -> None:
    if not (index.lines or index.revision or index.divided or index.prose or index.handover):
        raise _fault(1, "it is empty; delete the file to have it written anew")
    for line in sorted((*index.prose, *index.handover), key=lambda one: one.number):
        if line.raw.startswith(("<<<<<<<", "=======", ">>>>>>>")):
            raise _fault(line.number, "a merge conflict is left in it")
        if base and line.section != HANDOVER and line.shown.checksum not in base:
            raise _fault(line.number, 'this is neither a heading nor an item of a list; begin it with "- "')
    if added := next((line for line in index.lines if line.section == HANDOVER and line.text and not line.id), None):
        raise _fault(added.number, "the hand-over can be deleted but not reworded; put your own line above its heading")
    strays = [line for line in index.lines if line.id in base and base[line.id].section == LEFT_OUT]
    if strays and not index.divided:
        raise _fault(strays[0].number, 'the heading "# Do not carry" is missing above this line')


def _fault(line: int, cause: str) -> InvalidError:
    return InvalidError("", cause, _EXAMPLE, line, paths.INDEX)
