"""Anthropic's memory tool, over a project's tree."""

from collections.abc import Iterator
from contextlib import contextmanager

from carryforward import extras
from carryforward.edits.file_verbs import Verbs
from carryforward.errors import CarryError
from carryforward.memory import Memory
from carryforward.tree.browsing import Tree

try:
    from anthropic.tools import ToolError
    from anthropic.tools.memory import BetaAbstractMemoryTool
    from anthropic.types import beta
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(extras.needed("anthropic", by="This adapter"), name=error.name) from error

__all__ = ["MemoryTool"]

_ROOT = "/memories"
_LEVELS = 2


class MemoryTool(BetaAbstractMemoryTool):
    """`/memories` is the tree. Writes pass the gate with an agent's authority."""

    def __init__(self, memory: Memory) -> None:
        super().__init__()
        self._files = Verbs(memory._space, "anthropic")

    def view(self, command: beta.BetaMemoryTool20250818ViewCommand) -> str:
        with _explained():
            path, tree = _inside(command.path), self._files.tree()
            if tree.is_folder(path):
                return "\n".join([f"{command.path} holds, {_LEVELS} levels deep:", *_listed(tree, path, _LEVELS)])
            lines = list(enumerate(self._files.read(path).removesuffix("\n").split("\n"), 1))
            first, last = [*(command.view_range or [1]), -1][:2]
            shown = (
                f"{number:6}\t{line}" for number, line in lines if first <= number and (last < 0 or number <= last)
            )
            return "\n".join([f"{command.path}, with line numbers:", *shown])

    def create(self, command: beta.BetaMemoryTool20250818CreateCommand) -> str:
        with _explained():
            if self._files.tree().is_file(path := _inside(command.path)):
                raise CarryError(f"{command.path} exists already. Change it with str_replace or insert.")
            return str(self._files.write(path, command.file_text))

    def str_replace(self, command: beta.BetaMemoryTool20250818StrReplaceCommand) -> str:
        with _explained():
            return str(self._files.replace(_inside(command.path), command.old_str, command.new_str)[0])

    def insert(self, command: beta.BetaMemoryTool20250818InsertCommand) -> str:
        with _explained():
            return str(self._files.insert(_inside(command.path), command.insert_line, command.insert_text))

    def delete(self, command: beta.BetaMemoryTool20250818DeleteCommand) -> str:
        with _explained():
            return str(self._files.delete(_inside(command.path)))

    def rename(self, command: beta.BetaMemoryTool20250818RenameCommand) -> str:
        with _explained():
            return str(self._files.move(_inside(command.old_path), _inside(command.new_path)))


def _inside(path: str) -> str:
    if not f"{path}/".startswith(f"{_ROOT}/"):
        raise CarryError(f"A path must begin with {_ROOT}/, as in {_ROOT}/knowledge/project/testing/flaky-login.md.")
    return path.removeprefix(_ROOT)


def _listed(tree: Tree, path: str, levels: int) -> Iterator[str]:
    """Sessions can be thousands, so they are listed only when they are asked for."""
    for item in tree.list_folder(path):
        yield f"{_ROOT}/{item.path}{'/' * item.is_folder}\t{item.summary}"
        if item.is_folder and levels > 1 and not item.path.startswith("sessions"):
            yield from _listed(tree, item.path, levels - 1)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except CarryError as error:
        raise ToolError(str(error)) from error
