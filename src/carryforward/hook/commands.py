"""The programs that a command line runs and the files that it writes, by Bash's own grammar."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

_SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "pwsh", "powershell"})
# Each runs the command that follows its own options.
_WRAPPERS = frozenset(
    {"sudo", "doas", "env", "time", "timeout", "nice", "nohup", "command", "exec", "xargs", "watch", "stdbuf"}
    | {"npx", "bunx", "uvx", "corepack", "uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec"}
)
_PYTHON = re.compile(r"python[\d.]*")
_SETTING = re.compile(r"\w+=.*|[\d.]+[smh]?", re.DOTALL)  # a wrapper's variable, or its time limit
_TAKES_A_VALUE = frozenset({"-u", "-g", "-C", "-I", "-s", "-p", "--with", "--python", "--package", "--project"})
_CHANGES_ALL = frozenset({"rm", "rmdir", "mv", "touch", "tee", "truncate", "unlink", "git rm", "git mv"})
_COPIES = frozenset({"cp", "install", "ln", "rsync"})
_NOT_A_FILE = frozenset({"-e", "-pe", "--expression", "--exclude", "--exclude-dir", "--include"})  # the word after it
_WRITING = frozenset({">", ">>", "&>", "&>>", ">|"})
_VARIABLE = re.compile(r"\$(?:(\w+)|\{(\w+)\})")
_MOST_VALUES = 50
_DEEPEST = 5  # shells within shells


class Command(NamedTuple):
    words: list[str]  # the program by its name alone, and its arguments without their quotes
    folder: str  # empty after a `cd` to somewhere that only the shell knows


class Script:
    def __init__(self, line: str, folder: str) -> None:
        self.commands: list[Command] = []
        self.written: list[str] = []
        self._folder = folder
        self._values: dict[str, list[str]] = {}  # of the variables that the line itself sets
        self._read(line, 0)

    def _read(self, line: str, depth: int) -> None:
        """What it does to the folder ends with it."""
        before = self._folder
        if depth < _DEEPEST:
            tree = Parser(Language(tree_sitter_bash.language())).parse(line.encode(errors="replace"))
            self._visit(tree.root_node, depth)
        self._folder = before

    def _visit(self, node: Node, depth: int) -> None:
        before = self._folder
        if node.type == "for_statement":
            self._set(node, "variable")
        for child in node.named_children:
            self._visit(child, depth)
        if node.type == "variable_assignment":
            self._set(node, "name")
        elif node.type == "command":
            named = [*node.children_by_field_name("name"), *node.children_by_field_name("argument")]
            words = self._words(named)
            if "xargs" in words[:1] and node.parent and node.parent.type == "pipeline" and self.commands:
                words = _fed(words, _listed_by(self.commands[-1].words))
            self._run(words, depth)
        elif node.type == "file_redirect" and any(child.type in _WRITING for child in node.children):
            self._write(self._words(node.children_by_field_name("destination")[:1]))
        elif node.type in ("subshell", "command_substitution"):
            self._folder = before
        elif (
            node.type == "heredoc_redirect" and self.commands and self.commands[-1].words in [[one] for one in _SHELLS]
        ):
            self._read("".join(_text(child) for child in node.children if child.type == "heredoc_body"), depth + 1)

    def _set(self, node: Node, field: str) -> None:
        for name in node.children_by_field_name(field):
            self._values[_text(name)] = self._words(node.children_by_field_name("value"))[:_MOST_VALUES]

    def _words(self, nodes: list[Node]) -> list[str]:
        """A word that begins with a loop's variable stands for each of its values."""
        words = []
        for node in nodes:
            word = _word(node)
            used = _VARIABLE.match(word) if _text(node)[:1] in '$"' else None
            values = self._values.get(used[1] or used[2]) if used else None
            if used and values:
                words += [part for value in values for part in _split(value + word[used.end() :], node)]
            else:
                words.append(word)
        return words

    def _run(self, words: list[str], depth: int) -> None:
        while words:
            program = os.path.basename(words[0]).removesuffix(".exe").removesuffix(".cmd")
            words = [program, *words[1:]]
            self.commands.append(Command(words, self._folder))
            self._write([*_changed_by(words)])
            if program in ("cd", "pushd"):
                self._folder = self._path(words[-1] if words[1:] else "~")
            elif program == "eval":
                self._read(" ".join(words[1:]), depth + 1)
            elif program in _SHELLS:
                scripts = (
                    words[at + 1] for at, word in enumerate(words[:-1]) if re.fullmatch(r"-[a-z]*c|-Command", word)
                )
                self._read(next(scripts, ""), depth + 1)
            words = _wrapped(words)

    def _write(self, files: list[str]) -> None:
        self.written += filter(None, map(self._path, files))

    def _path(self, word: str) -> str:
        path = os.path.join(self._folder, os.path.expanduser(word))
        return os.path.normpath(path) if os.path.isabs(path) and word != "-" and word[:1] not in "$`" else ""


def _wrapped(words: list[str]) -> list[str]:
    """The command that this one runs in turn, if any."""
    if words[0] == "find":
        return next((words[at + 1 :] for at, word in enumerate(words) if word in ("-exec", "-execdir")), [])
    if _PYTHON.fullmatch(words[0]):
        return words[2:] if words[1:2] == ["-m"] else []
    at = 2 if " ".join(words[:2]) in _WRAPPERS else 1
    if " ".join(words[:at]) not in _WRAPPERS or words[:2] in (["command", "-v"], ["command", "-V"]):
        return []
    while at < len(words) and (words[at].startswith("-") or _SETTING.fullmatch(words[at])):
        at += 2 if words[at] in _TAKES_A_VALUE else 1
    return words[at:]


def _changed_by(words: list[str]) -> Iterator[str]:
    program, before = words[0], dict(zip(words[1:], words, strict=False))
    operands = _operands(words)
    if program in _CHANGES_ALL:
        yield from operands
    elif " ".join(words[:2]) in _CHANGES_ALL and "--cached" not in words:
        yield from operands[1:]
    elif program in _COPIES:
        yield from [word for word in operands if before[word] == "-t"] or operands[-1:]
    elif program in ("sed", "perl") and any(re.match(r"-[nEprlw0]*i|--in-place", word) for word in words):
        yield from operands[0 if _NOT_A_FILE.intersection(words) else 1 :]  # else the first is the script
    elif program == "find" and ("-delete" in words or [*_changed_by(_wrapped(words) or [""])]):
        yield from _listed_by(words)


def _listed_by(words: list[str]) -> list[str]:
    """Where the files lie that this command hands to `xargs`."""
    if words[0] == "find":
        return [*takewhile(lambda word: not word.startswith(("-", "!", "(")), words[1:])]
    operands = _operands(words)[words[0] == "git" :]
    if words[0] in ("ls", "echo") or words[:2] == ["git", "ls-files"]:
        return operands
    operands = [word for word in operands if not word.isdigit()]  # an option's count of lines
    return operands[0 if "-e" in words else 1 :] if {"grep", "rg"}.intersection(words[:2]) else []


def _fed(xargs: list[str], files: list[str]) -> list[str]:
    """The files go at the end, or where `-I` says."""
    command = _wrapped(xargs)
    options = xargs[: len(xargs) - len(command)]
    mark = next((word[2:] or after for word, after in pairwise([*options, ""]) if word.startswith("-I")), "")
    if not (mark and files):
        return [*xargs, *files]
    return [*options, *(word.replace(mark, file) for word in command for file in (files if mark in word else [""]))]


def _operands(words: list[str]) -> list[str]:
    return [word for before, word in pairwise(words) if word[:1] not in "-" and before not in _NOT_A_FILE]


def _split(value: str, node: Node) -> list[str]:
    return [value] if _text(node).startswith('"') else value.split()


def _word(node: Node) -> str:
    try:
        return " ".join(shlex.split(_text(node)))
    except ValueError:
        return _text(node)


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")
