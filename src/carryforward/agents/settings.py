"""Changes to an agent's settings files: planned first, so that the person can see them, and then made."""

import difflib
import json
import os
import shutil
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import Any

from carryforward import watchlist
from carryforward.agents import jsonc
from carryforward.agents.launcher import OUR_HOOK
from carryforward.errors import CarryError


class SettingsFile:
    """One file's text as it was read and as it should be. None stands for no file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        watchlist.file(path)
        self.before = self.after = self._read()
        self.is_left = False  # whether all that is ours goes out of it

    @property
    def changed(self) -> bool:
        return self.before != self.after

    def difference(self) -> Iterator[str]:
        """No line of context: the lines next to ours may hold the person's keys."""
        lines = difflib.unified_diff(self._shown(self.before), self._shown(self.after), n=0)
        return (line for line in list(lines)[2:] if not line.startswith("@@"))

    def skeleton(self) -> list[list[str]]:
        """What is there and empty, which an uninstall must leave: [] stands for the file itself."""
        return [] if self.before is None else [[]]

    def tidy(self, skeleton: list[list[str]]) -> None:
        """Takes away what our removal has left empty, unless it was there before we were."""
        self.is_left = True
        if self.changed and [] not in skeleton and (self.after or "").strip() in ("", "{}"):
            self.after = None

    def save(self) -> None:
        if self._read() != self.before:
            raise CarryError(f"{self.path} changed just now. Run the command again.")
        path = self.path.resolve()  # a link into the person's dotfiles stays a link
        if self.after is None:
            path.unlink()
            return
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            partial.touch(mode=0o666 if self.before is None else 0o600)
            partial.write_bytes(self.after.encode("utf-8", "surrogateescape"))
            if self.before is not None:
                shutil.copymode(path, partial)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _shown(self, text: str | None) -> list[str]:
        return (text or "").splitlines()

    def _read(self) -> str | None:
        try:
            data = self.path.read_bytes()
        except FileNotFoundError:
            return None
        if b"\0" in data:
            raise CarryError(f"{self.path} is not UTF-8 text, so it was left as it is. Save it as UTF-8.")
        return data.decode("utf-8", "surrogateescape")


class JsonFile(SettingsFile):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._holders: set[tuple[str, ...]] = set()  # the objects and lists that hold, or held, something of ours
        self._original = self._text

    def skeleton(self) -> list[list[str]]:
        original = jsonc.loads(self._original)
        return super().skeleton() + [
            list(keys) for keys in sorted(self._holders) if value_at(original, keys) in ({}, [])
        ]

    def tidy(self, skeleton: list[list[str]]) -> None:
        for keys in sorted(self._holders, key=len, reverse=True):
            if list(keys) not in skeleton and self.get(*keys) in ({}, []):
                self.after = jsonc.remove(self._text, keys)
        super().tidy(skeleton)

    def get(self, *keys: str) -> Any:
        with self._plain_errors():
            return value_at(jsonc.loads(self._text), keys)

    def set(self, keys: jsonc.Keys, value: object | None) -> None:
        """None removes the value."""
        names = tuple(takewhile(lambda key: isinstance(key, str), keys[:-1]))
        with self._plain_errors():
            text = jsonc.remove(self._text, keys) if value is None else jsonc.put(self._text, keys, value)
        if text != self._text:
            self.after = text
            self._holders.update(tuple(map(str, names[: depth + 1])) for depth in range(len(names)))

    def hooks(self) -> list[tuple[str, int, int]]:
        """Where ours are: the event, and the positions of the group and of the hook in it."""
        events = self.get("hooks")
        return [
            (event, group_number, number)
            for event, groups in (events.items() if isinstance(events, dict) else ())
            for group_number, group in enumerate(_records(groups))
            for number, hook in enumerate(_records(group.get("hooks")))
            if OUR_HOOK.search(str(hook.get("command")))
        ]

    def set_hooks(
        self, command: str | None, timeouts: Mapping[str, int], matchers: Mapping[str, str] | None = None
    ) -> None:
        """Leaves one hook of ours at each event, where it was or else last, since Codex knows hooks by position."""
        places: dict[str, tuple[int, int]] = {}
        matchers = matchers or {}
        for event, group, number in self.hooks():
            held = self.get("hooks", event)[group]
            # A matcher is its whole group's, so beside the person's hooks it is theirs.
            fits = len(held["hooks"]) == 1 or event not in matchers or held.get("matcher") == matchers[event]
            if command and event in timeouts and fits:
                places.setdefault(event, (group, number))
        for event, group, number in reversed(self.hooks()):
            if places.get(event) != (group, number):
                alone = len(self.get("hooks", event)[group]["hooks"]) == 1
                self.set(("hooks", event, group) if alone else ("hooks", event, group, "hooks", number), None)
        places = {event: (group, number) for event, group, number in self.hooks()}
        for event, timeout in timeouts.items() if command else ():
            hook = {"type": "command", "command": command, "timeout": timeout}
            matcher = {"matcher": matchers[event]} if event in matchers else {}
            if event not in places:
                self.set(("hooks", event, sys.maxsize), matcher | {"hooks": [hook]})
                continue
            self.set(("hooks", event, places[event][0], "hooks", places[event][1]), hook)
            if matcher:
                self.set(("hooks", event, places[event][0], "matcher"), matchers[event])

    def _shown(self, text: str | None) -> list[str]:
        """A hook or a server a line, so that a line of the person's never counts as changed."""
        return list(_lines(jsonc.loads(_or_empty(text)), ()))

    @property
    def _text(self) -> str:
        return _or_empty(self.after)

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except json.JSONDecodeError as error:
            raise CarryError(f"{self.path}:{error.lineno}: {error.msg}. Nothing was changed.") from None


class FlatHooksFile(JsonFile):
    """Cursor and Copilot list an event's hooks with no groups, under a version."""

    def skeleton(self) -> list[list[str]]:
        return super().skeleton() + ([["version"]] if value_at(jsonc.loads(self._original), ("version",)) else [])

    def tidy(self, skeleton: list[list[str]]) -> None:
        super().tidy(skeleton)
        if ["version"] not in skeleton and not self.get("hooks"):
            self.set(("version",), None)
            super().tidy(skeleton)

    def set_hooks(
        self, command: str | None, timeouts: Mapping[str, int], matchers: Mapping[str, str] | None = None
    ) -> None:
        if command and self.get("version") is None:
            self.set(("version",), 1)
        events = self.get("hooks")
        for event in dict.fromkeys([*timeouts, *(events if isinstance(events, dict) else ())]):
            hooks = _records(self.get("hooks", event))
            ours = [number for number, hook in enumerate(hooks) if OUR_HOOK.search(str(hook.get("command")))]
            if command and event in timeouts:
                hook = {"type": "command", "command": command, "timeout": timeouts[event]}
                matcher = {"matcher": matchers[event]} if matchers and event in matchers else {}
                self.set(("hooks", event, ours.pop(0) if ours else sys.maxsize), hook | matcher)
            for number in reversed(ours):
                self.set(("hooks", event, number), None)


def value_at(value: Any, keys: tuple[str, ...]) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _lines(value: Any, keys: tuple[str, ...]) -> Iterator[str]:
    if isinstance(value, dict) and len(keys) < 2:
        for key, inner in value.items():
            yield from _lines(inner, (*keys, key))
        return
    for item in value if isinstance(value, list) else [value]:
        hooks = value_at(item, ("hooks",))
        for shown in hooks if isinstance(hooks, list) else [item]:
            yield f"{'.'.join(keys)}: {json.dumps(shown, ensure_ascii=False)}"


def _or_empty(text: str | None) -> str:
    return text if text and text.strip("\ufeff \r\n\t") else "{}\n"


def _records(value: object) -> list[dict[str, Any]]:
    return [item if isinstance(item, dict) else {} for item in value] if isinstance(value, list) else []
