"""Whether a tool call would break a rule that the person has made a guard. It reminds, and is no sandbox."""

from __future__ import annotations

import os
import re

from carryforward.hook.globs import covers, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from carryforward.hook.actions import Action
    from carryforward.hook.commands import Command, Script
    from carryforward.hook.place import Place
    from carryforward.hook.shapes import GuardRow

_PIECE = re.compile(r"\w+")
_MAY_WRITE = frozenset(
    {"rm", "rmdir", "mv", "touch", "tee", "truncate", "unlink", "cp", "install", "ln", "rsync", "sed", "perl"}
)


def broken(guards: list[GuardRow], action: Action, place: Place) -> Iterator[tuple[GuardRow, str]]:
    """Each with the glob or the pattern that fits."""
    folder = os.path.join(place.folder, action.folder)
    changed = [os.path.join(folder, file) for file in action.changes]
    runs: list[list[str]] = []
    if action.command and _needs_parsing(guards, action.command, folder, place):
        from carryforward.hook import commands

        script = commands.Script(action.command, folder)
        changed += script.written
        runs = [*_spelled_out(script, place)]
    paths = [path for file in changed for path in place.names_of(file)]
    for guard in guards:
        globs = (glob for glob in guard["edits"] if any(covers(glob, path) for path in paths))
        patterns = (pattern for pattern in guard["runs"] if any(fits(pattern, words) for words in runs))
        if fitting := next(globs, "") or next(patterns, ""):
            yield guard, fitting


def fits(pattern: str, words: list[str]) -> bool:
    """The program, then its subcommand, the other words in their order, and the options in any."""
    program, *wanted = pattern.split()
    if "*" in pattern and matches(" ".join("_".join(word.split()) for word in words), pattern):
        return True
    if not matches(words[0], os.path.basename(program)):
        return False
    options = {one for word in words[1:] for one in (*_options(word), word)}
    if not all(any(matches(one, option) for one in options) for word in wanted for option in _options(word)):
        return False
    named = [word for word in wanted if not word.startswith("-")]
    if named and named[0].replace("-", "").isalpha() and wanted[0] == named[0] and named[0] not in _subcommands(words):
        return False
    rest = iter(words[1:])
    return all(any(matches(word, glob) for word in rest) for glob in named if glob != "*")


def _options(word: str) -> list[str]:
    if word.startswith("--"):
        return [word.partition("=")[0]]
    return [f"-{letter}" for letter in word[1:]] if word.startswith("-") else []


def _subcommands(words: list[str]) -> Iterator[str]:
    """A word after an option may be only its value, as in `git -C app push`."""
    for before, word in zip(words, words[1:], strict=False):  # noqa: RUF007 (itertools is slow to import)
        if not word.startswith("-"):
            yield word
            if not before.startswith("-") or "=" in before:
                return


def _needs_parsing(guards: list[GuardRow], line: str, folder: str, place: Place) -> bool:
    """The parser takes longer to load than all the rest, and most commands lack a guard's words."""
    plain = line.translate(dict.fromkeys(b"\\'\""))
    pieces = {*_PIECE.findall(plain)}
    implied = f"{plain} {place.branch}"
    if any(
        _has_words(pattern, implied, pieces | {*_PIECE.findall(place.branch)})
        for one in guards
        for pattern in one["runs"]
    ):
        return True
    if ">" not in plain.replace("2>&1", "").replace(">/dev/null", "") and pieces.isdisjoint(_MAY_WRITE):
        return False
    around = f"{plain} {folder}"
    return any(
        piece in around for one in guards for glob in one["edits"] for piece in _PIECE.findall(glob)[-1:] or [""]
    )


def _has_words(pattern: str, line: str, pieces: set[str]) -> bool:
    program, *others = pattern.split()
    return all(
        piece in (line if "*" in word else pieces)
        for word in (os.path.basename(program), *others)
        if not word.startswith("-") or (program == "*" and word.startswith("--"))  # an option has other spellings
        for piece in _PIECE.findall(word)
    )


def _spelled_out(script: Script, place: Place) -> Iterator[list[str]]:
    """A push names the branches that it changes, even where it was given none."""
    branch = place.branch
    for command in script.commands:
        words = command.words
        if words[0] == "git" and {"checkout", "switch"}.intersection(_subcommands(words)) and "--" not in words:
            branch = next((word for word in words[2:] if not word.startswith("-")), "")
        elif words[0] == "git" and "push" in _subcommands(words):
            words = _push(command, branch if place.is_worktree_of(command.folder) and "-C" not in words else "")
        yield words


def _push(command: Command, branch: str) -> list[str]:
    at = command.words.index("push") + 1
    options = [word for word in command.words[at:] if word.startswith("-")]
    remote, *refs = [word for word in command.words[at:] if word not in options] or ["origin"]
    names = [ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for ref in refs]
    names = names or ([] if "--tags" in options else ["HEAD"])
    if {"-f", "--force"}.intersection(options) or any(ref.startswith("+") for ref in refs):
        options += ["-f", "--force"]
    return [*command.words[:at], *options, remote, *(branch if name == "HEAD" else name for name in names)]
