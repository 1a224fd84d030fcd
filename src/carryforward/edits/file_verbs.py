"""The file verbs that a model already knows, over the tree. Each write goes through the gate."""

from carryforward.edits import writing
from carryforward.edits.writing import Receipt
from carryforward.entries import paths
from carryforward.entries.entry import Author
from carryforward.entries.steps import Amend, Step
from carryforward.errors import CarryError, InvalidError
from carryforward.hook.disk import is_asked_for_privacy
from carryforward.kinds import Authority
from carryforward.project.workspace import Workspace
from carryforward.store.records import Opened
from carryforward.text import count, shorten
from carryforward.tree import witnessing
from carryforward.tree.browsing import MissingError, Tree
from carryforward.tree.mirroring import take_edits
from carryforward.tree.planner import Planner


def agent(space: Workspace, door: str) -> Author:
    """No door names its session, so it is the one that is in the middle of a turn."""
    if space.project.excluded or is_asked_for_privacy():
        raise CarryError("The person keeps this session or project out of the memory, so nothing was written.")
    return Author(Authority.AGENT, door=door, session=witnessing.at_work(space, space.now().timestamp()) or "")


class Verbs:
    """For an agent, whatever it claims: nothing here writes with the person's authority."""

    def __init__(self, space: Workspace, door: str) -> None:
        self._space, self._door = space, door

    def tree(self) -> Tree:
        take_edits(self._space)
        return Tree(self._space)

    def read(self, path: str) -> str:
        """Opening an entry is use, which keeps it from fading."""
        text, path = (tree := self.tree()).read_file(path), paths.plain(path)
        if entry := next((entry for entry in tree.entries if entry.file == path), None):
            self._space.record(Opened(time=self._space.now(), author=Authority.AGENT, target=entry.id))
        return text

    def write(self, path: str, text: str, because: str = "") -> Receipt:
        return writing.save(self._space, path, text, self._author(), because=because)

    def replace(self, path: str, old: str, new: str, because: str = "", *, every: bool = False) -> tuple[Receipt, int]:
        """Also gives how many places it changed."""
        path, author = paths.writable(path), self._author()
        with writing.planning(self._space, author) as plan:
            text = Tree(self._space).read_file(path)
            places = text.count(old) if old else 0
            if not places or (places > 1 and not every):
                found = (
                    f"occurs {count(places, 'time')}; include more of what surrounds it" if places else "is not in it"
                )
                raise CarryError(f'{path} was not changed: "{shorten(old, 80)}" {found}.')
            return writing.submit(self._space, plan, plan.save(path, text.replace(old, new)), author, because), places

    def insert(self, path: str, after_line: int, new: str) -> Receipt:
        path, author = paths.writable(path), self._author()
        with writing.planning(self._space, author) as plan:
            lines = Tree(self._space).read_file(path).removesuffix("\n").split("\n")
            if not 0 <= after_line <= len(lines):
                raise CarryError(f"{path} was not changed: the line should be from 0 to {len(lines)}.")
            lines.insert(after_line, new.removesuffix("\n"))
            return writing.submit(self._space, plan, plan.save(path, "\n".join(lines) + "\n"), author)

    def delete(self, path: str, because: str = "") -> Receipt:
        """A file, or a folder with all that is in it. Entries go to the archive."""
        author = self._author()
        with writing.planning(self._space, author) as plan:
            steps = [step for file in self._files(path) for step in plan.remove(file)]
            return writing.submit(self._space, plan, steps, author, because)

    def move(self, path: str, to: str, because: str = "") -> Receipt:
        path, to, author = paths.plain(path), paths.plain(to), self._author()
        with writing.planning(self._space, author) as plan:
            if (tree := Tree(self._space)).is_file(to) or tree.is_folder(to):
                raise CarryError(f"{path} was not moved: {to} exists already.")
            steps = [step for file in self._files(path) for step in _moved(plan, file, to + file.removeprefix(path))]
            return writing.submit(self._space, plan, steps, author, because)

    def _files(self, path: str) -> list[str]:
        tree, path = Tree(self._space), paths.plain(path)
        if "/" not in path or path.startswith(paths.SESSIONS):
            raise InvalidError("path", "only what is inside knowledge/, instructions/ and skills/ can go", path=path)
        if not (tree.is_folder(path) or tree.is_file(paths.writable(path))):
            raise MissingError(f"The tree has no {path}.")
        return [item.path for item in tree.files_under(path)]

    def _author(self) -> Author:
        return agent(self._space, self._door)


def _moved(plan: Planner, path: str, to: str) -> list[Step]:
    if paths.is_entry(paths.writable(to)) != paths.is_entry(path):
        raise InvalidError("path", "a file cannot move into or out of knowledge/; write it anew", path=to)
    if entry := plan.by_file.get(path):
        return [Amend(target=entry.id, file=to)]
    text = plan.files[path]
    if (old := paths.skill_of(path)) and (new := paths.skill_of(to)):
        text = text.replace(f"name: {old}\n", f"name: {new}\n", 1)
    return [*plan.put(to, text), *plan.remove(path)]
