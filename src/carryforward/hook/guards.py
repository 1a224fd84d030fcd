"""Whether a tool call would break a rule that the person has made a guard. It reminds, and is no sandbox."""

from __future__ import annotations

import os
import re

from carryforward.hook.globs import covers, matches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from carryforward.hook.actions import Action
    from carryforward.hook.commands import Script
    from carryforward.hook.place import Place
    from carryforward.hook.shapes import GuardRow

_PIECE = re.compile(r"\w+")
_VERSION = "0123456789."  # pip3 is pip
_MAY_WRITE = frozenset(
    {"rm", "rmdir", "mv", "touch", "tee", "truncate", "unlink", "cp", "install", "ln", "rsync", "sed", "perl", "delete"}
)


def broken(guards: list[GuardRow], action: Action, place: Place) -> Iterator[tuple[GuardRow, str]]:
    """Each with the glob or the pattern that fits."""
    folder = os.path.join(place.folder, action.folder)
    changed = [os.path.join(folder, file) for file in action.changes]
    runs: list[list[str]] = []
    if action.command and (action.changes or _needs_parsing(guards, action.command, folder)):
        from carryforward.hook import commands

        script = commands.Script(action.command, folder)
        # A patch is applied where the shell has gone by then.
        patched_in = next((one.folder for one in script.commands if one.words[0] == "apply_patch"), folder)
        changed = [*(os.path.join(patched_in, file) for file in action.changes), *script.written]
        runs = [*_spelled_out(script, place)]
    paths = [path for file in changed for path in place.names_of(file)] if any(one["edits"] for one in guards) else []
    for guard in guards:
        globs = (glob for glob in guard["edits"] if any(covers(glob, path) for path in paths))
        patterns = (pattern for pattern in guard["runs"] if any(fits(pattern, words) for words in runs))
        if fitting := next(globs, "") or next(patterns, ""):
            yield guard, fitting


def fits(pattern: str, words: list[str]) -> bool:
    """The program, then its subcommand, the other words in their order, and the options in any."""
    program, *wanted = pattern.split()
    if words[-1] in ("--help", "-help") and words[-1] not in wanted:
        return False
    if "*" in pattern and matches(" ".join("_".join(word.split()) for word in words), pattern):
        return True
    if not any(matches(name, os.path.basename(program)) for name in (words[0], words[0].rstrip(_VERSION))):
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


def _needs_parsing(guards: list[GuardRow], line: str, folder: str) -> bool:
    """The parser takes longer to load than all the rest, and most commands lack a guard's words."""
    plain = line.translate(dict.fromkeys(b"\\'\""))
    pieces = {form for piece in _PIECE.findall(plain) for form in (piece, piece.rstrip(_VERSION))}
    if any(_has_words(pattern, plain, pieces) for one in guards for pattern in one["runs"]):
        return True
    if ">" not in plain.replace("2>&1", "").replace(">/dev/null", "") and pieces.isdisjoint(_MAY_WRITE):
        return False
    around = f"{plain} {folder}"
    return any(
        piece in around for one in guards for glob in one["edits"] for piece in _PIECE.findall(glob)[-1:] or [""]
    )


def _has_words(pattern: str, line: str, pieces: set[str]) -> bool:
    program, *others = pattern.split()
    others = ["push"] if "push" in others else [word for word in others if word != "install"]  # either may be implied
    return all(
        piece in (line if "*" in word else pieces)
        for word in (os.path.basename(program), *others)
        if not word.startswith("-") or (program == "*" and word.startswith("--"))  # an option has other spellings
        for piece in _PIECE.findall(word)
    )


def _spelled_out(script: Script, place: Place) -> Iterator[list[str]]:
    """The commands that run in this project. A push names the branches that it changes, even if it was given none."""
    switched: dict[str, str] = {}  # by worktree
    for words, folder in script.commands:
        if words[0] == "git" and "-C" in words[:-1]:
            folder = (
                os.path.join(folder, words[words.index("-C") + 1]) if "$" not in words[words.index("-C") + 1] else ""
            )
        if not (there := place.within(folder) if folder else place):
            continue
        subcommands = set(_subcommands(words))
        if words[:3] == ["gh", "pr", "checkout"]:
            switched[there.top] = ""
        elif words[0] == "git" and (verbs := subcommands & {"checkout", "switch"}) and "--" not in words:
            name = next((word for word in words[words.index(verbs.pop()) + 1 :] if word[:1] != "-"), "")
            if not os.path.exists(os.path.join(folder or place.folder, name)) or not name:
                switched[there.top] = name
        elif words[0] == "git" and "push" in subcommands:
            words = _push(words, switched.get(there.top, there.branch))
        elif words[1:2] == ["i"]:  # as every package manager has it
            yield [words[0], "install", *words[2:]]
        yield words


def _push(words: list[str], branch: str) -> list[str]:
    at = words.index("push") + 1
    options = [one for word in words[at:] for one in _options(word)]
    remote, *refs = [word for word in words[at:] if not word.startswith("-")] or ["origin"]
    names = [ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/") for ref in refs]
    # Agents ask git for the name of the branch that they are on.
    names = [branch if name == "HEAD" or name.startswith(("$(git ", "`git ")) else name for name in names]
    if {"-f", "--force"}.intersection(options) or any(ref.startswith("+") for ref in refs):
        options += ["-f", "--force"]
    if "--dry-run" in options:
        return words[:1]
    return [*words[:at], *options, remote, *(names or ([] if "--tags" in options else [branch]))]
