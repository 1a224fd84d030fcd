"""A LangGraph store over a project's tree."""

import asyncio
import operator
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from carryforward import extras
from carryforward.edits import file_verbs, stored_values
from carryforward.entries import paths
from carryforward.errors import InvalidError
from carryforward.memory import Memory
from carryforward.text import likeness
from carryforward.tree.browsing import Tree
from carryforward.tree.disk import FOLDERS

try:
    from langgraph.store import base
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(extras.needed("langgraph", by="This adapter"), name=error.name) from error

__all__ = ["TreeStore"]

_DOOR = "langgraph"
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


class TreeStore(base.BaseStore):
    """A namespace that begins with knowledge, instructions or skills is that folder: a key is a file's name, and a
    value is `{"content": text}`. Any other namespace holds any JSON. Writes pass the gate with an agent's authority.
    """

    def __init__(self, memory: Memory) -> None:
        self._space = memory._space
        self._files = file_verbs.Verbs(self._space, _DOOR)

    def batch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return [self._run(op) for op in ops]

    async def abatch(self, ops: Iterable[base.Op]) -> list[base.Result]:
        return await asyncio.to_thread(self.batch, list(ops))

    def _run(self, op: base.Op) -> base.Result:
        if isinstance(op, base.PutOp):
            self._put(op)
            return None
        if isinstance(op, base.GetOp):
            return next((one for one in self._items(op.namespace) if (one.namespace, one.key) == op[:2]), None)
        if isinstance(op, base.SearchOp):
            return self._search(op)
        fitting = (
            one.namespace for one in self._items(()) if all(_fits(one.namespace, c) for c in op.match_conditions or ())
        )
        return sorted({namespace[: op.max_depth] for namespace in fitting})[op.offset :][: op.limit]

    def _put(self, op: base.PutOp) -> None:
        path = "/".join([*op.namespace, op.key])
        if op.namespace[0] not in (*FOLDERS, paths.SESSIONS):
            stored_values.put(self._space, (op.namespace, op.key), op.value, file_verbs.agent(self._space, _DOOR))
        elif op.value is None:
            if self._files.tree().is_file(path):
                self._files.delete(path)
        elif isinstance(content := op.value.get("content"), str):
            self._files.write(path, content)
        else:
            raise InvalidError("content", "a file's text is required", '{"content": "- Be brief."}', path=path)

    def _search(self, op: base.SearchOp) -> list[base.SearchItem]:
        """A query orders the items by how many of its terms they have."""
        asked, found = likeness.topic(op.query or ""), []
        for one in self._items(op.namespace_prefix):
            if _passes(one.value, op.filter or {}):
                score = likeness.share(asked, likeness.topic(f"{one.key} {one.value}")) if asked else None
                found.append(base.SearchItem(one.namespace, one.key, one.value, one.created_at, one.updated_at, score))
        return sorted(found, key=lambda one: -(one.score or 0))[op.offset :][: op.limit]

    def _items(self, prefix: tuple[str, ...]) -> Iterator[base.Item]:
        tree, stored = self._files.tree(), stored_values.every(self._space)
        for (namespace, key), one in stored.items():
            if namespace[: len(prefix)] == prefix:
                yield base.Item(
                    value=one.value, key=key, namespace=namespace, created_at=one.created, updated_at=one.updated
                )
        own = {one.entry.file for one in stored.values() if not prefix}
        yield from (one for one in self._file_items(tree, prefix) if "/".join([*one.namespace, one.key]) not in own)

    def _file_items(self, tree: Tree, prefix: tuple[str, ...]) -> Iterator[base.Item]:
        if prefix and (prefix[0] not in (*FOLDERS, paths.SESSIONS) or not tree.is_folder("/".join(prefix))):
            return
        times = {entry.file: entry.valid_from for entry in tree.entries}
        for file in tree.files_under("/".join(prefix)):
            *namespace, key = file.path.split("/")
            if namespace:
                value, time = {"content": tree.read_file(file.path)}, times.get(file.path) or self._space.now()
                yield base.Item(value=value, key=key, namespace=tuple(namespace), created_at=time, updated_at=time)


def _fits(namespace: tuple[str, ...], condition: base.MatchCondition) -> bool:
    size = len(condition.path)
    part = namespace[:size] if condition.match_type == "prefix" else namespace[max(0, len(namespace) - size) :]
    return len(part) == size and all(wanted in ("*", name) for wanted, name in zip(condition.path, part, strict=True))


def _passes(value: Any, wanted: Any) -> bool:
    if not isinstance(wanted, Mapping):
        return bool(value == wanted)
    return all(_holds(value, name, item) for name, item in wanted.items())


def _holds(value: Any, name: str, wanted: Any) -> bool:
    if name in ("$eq", "$ne"):
        return bool(value == wanted) is (name == "$eq")
    if name in _ORDERINGS:
        try:
            return bool(_ORDERINGS[name](value, wanted))
        except TypeError:
            return False
    if name.startswith("$"):
        raise ValueError(f"Unsupported operator: {name}")
    return isinstance(value, Mapping) and _passes(value.get(name), wanted)
