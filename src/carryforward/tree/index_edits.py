"""What the person meant by the differences between INDEX.md as it was published and as they saved it."""

from collections.abc import Callable, Iterator, Mapping

from msgspec.structs import replace

from carryforward.entries import paths
from carryforward.entries.entry import Entry, Span
from carryforward.entries.steps import Add, Amend, Dismiss, Keep, Step
from carryforward.errors import InvalidError
from carryforward.kinds import Kind
from carryforward.text import one_line
from carryforward.tree.disk import Shown
from carryforward.tree.index_file import LEFT_OUT, PROSE, QUOTE, Index, IndexLine
from carryforward.tree.planner import Planner


def deleted_handover(index: Index, base: dict[str, Shown]) -> str:
    """Its id. Only a file's own revision shows that it ever had one."""
    if not index.revision or index.keeps_handover:
        return ""
    return next((name for name, shown in base.items() if shown.section == QUOTE), "")


class IndexEdits:
    def __init__(self, plan: Planner, kinds: Mapping[str, Kind], highlight: Callable[[str], Span | None]) -> None:
        """`kinds` is by heading. `highlight` finds a line that is not an entry, by its id."""
        self._plan, self._kinds, self._highlight = plan, kinds, highlight

    def changes(self, index: Index, base: dict[str, Shown], *, complete: bool) -> list[list[Step]]:
        """The steps for each line. `complete`: the base is the file's own, so what is missing from it was deleted."""
        found, seen = [], set()
        for name, line in self._named(index, base):
            seen.add(name)
            try:
                found.append(self._known(name, line, base.get(name)) if name else self._new(line))
            except InvalidError as error:
                error.path, error.line, error.example = paths.INDEX, line.number, ""
                raise
        for name, shown in base.items() if complete else ():
            if name not in seen and shown.section not in (PROSE, QUOTE):
                found.append(self._deleted(name, shown))
        return [steps for steps in found if steps]

    def _named(self, index: Index, base: dict[str, Shown]) -> Iterator[tuple[str, IndexLine]]:
        """A line that has lost its id is known by its words. Of two with one id, the reworded one is a new line."""
        by_words = {shown.checksum: name for name, shown in base.items() if shown.section not in (PROSE, QUOTE)}
        copies: dict[str, list[IndexLine]] = {}
        for line in {(line.text, line.section, line.id): line for line in index.lines if line.text}.values():
            known = line.id in base or line.id in self._plan.by_id
            if name := line.id if known else by_words.get(line.shown.checksum):
                copies.setdefault(name, []).append(line)
            elif base or not line.id:
                yield "", line
        for name, lines in copies.items():
            was = base.get(name, lines[0].shown)
            lines.sort(key=lambda one: (one.shown.checksum != was.checksum, one.section == was.section))
            yield name, lines[0]
            yield from (("", line) for line in lines[1:] if line.text != lines[0].text)

    def _known(self, name: str, line: IndexLine, was: Shown | None) -> list[Step]:
        entry, carried = self._plan.by_id.get(name), line.section != LEFT_OUT
        if was is None:  # from a revision that we no longer know
            reworded = entry and carried and line.text != one_line(entry.text)
            return self._changed(entry, line, line.text, None) if entry and reworded else []
        if line.shown == was:
            return []
        text = line.text if line.shown.checksum != was.checksum else ""
        if entry:
            heading = self._kinds.get(line.section) if was.section not in (line.section, LEFT_OUT) else None
            return self._changed(entry, line, text, heading)
        said = self._highlight(name)
        return self._new(line, text or (said.quote if said else ""), said) if carried or text else []

    def _changed(self, entry: Entry, line: IndexLine, text: str, kind: Kind | None) -> list[Step]:
        """A line that the person has touched stays where they left it."""
        carried = line.section != LEFT_OUT
        steps = self._plan.reword(entry, text) if text and text != one_line(entry.text) else []
        if steps and isinstance(steps[0], Add):
            steps = [steps[0], Keep(target=steps[0].target, keep=carried)]
        else:
            steps += self._plan.keep(entry, carried)
        target = steps[0].target if steps else entry.id
        return [*steps, Amend(target=target, kind=kind)] if kind and kind is not entry.kind else steps

    def _new(self, line: IndexLine, text: str = "", said: Span | None = None) -> list[Step]:
        step = self._plan.add(text or line.text, kind=self._kinds.get(line.section, ""))
        carried = line.section != LEFT_OUT
        if twin := self._plan.twin(step):
            return self._plan.keep(twin, carried)
        return [replace(step, source=said), Keep(target=step.target, keep=carried)]

    def _deleted(self, name: str, was: Shown) -> list[Step]:
        if was.section == LEFT_OUT:
            return [Dismiss(target=name)]
        entry = self._plan.by_id.get(name)
        return self._plan.keep(entry, False) if entry else []
