"""The simple commands of a shell's command line, so that a word in a string or an argument is not taken for one."""

import re
from functools import lru_cache
from typing import NamedTuple

from carryforward.text import file_name

_HEREDOC = re.compile(r"<<-? ?(['\"]?)(\w{1,40})\1([^\n]{0,400})\n.*?(?:\n\s*\2\b|\Z)", re.DOTALL)
_TOKEN = re.compile(r"""\d?[<>]&\d|&>|&&|\|\||[;|&\n()]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|&()'"\\])+""", re.DOTALL)
_ENDS = frozenset({"&&", "||", ";", "|", "&", "\n", "(", ")"})
# What only sets the scene for the program that follows.
_LEAD_IN = re.compile(r"\w+=.*|\d+[sm]?|time|timeout|env|sudo|nice|npx|bunx|uvx|exec|do|then|-[\w-]+")
_RUNS_ANOTHER = frozenset({"uv run", "poetry run", "pipenv run", "bundle exec", "pnpm exec", "python -m", "python3 -m"})
_LONGEST = 4000  # characters


class Command(NamedTuple):
    program: str
    arguments: tuple[str, ...]
    then: str  # the operator after it, if another command follows

    def runs(self, program: str, *words: str) -> bool:
        return self.program == program and all(word in self.arguments for word in words)


@lru_cache(maxsize=512)
def commands(line: str) -> tuple[Command, ...]:
    found: list[Command] = []
    words: list[str] = []
    for token in [*_TOKEN.findall(_HEREDOC.sub(r"\3", line[:_LONGEST]).replace("\\\n", " ")), ";"]:
        if token not in _ENDS:
            words.append(token)
            continue
        while words and (_LEAD_IN.fullmatch(words[0]) or _opening(words) in _RUNS_ANOTHER):
            del words[: 2 if _opening(words) in _RUNS_ANOTHER else 1]
        if words:
            found.append(Command(file_name(words[0]), tuple(words[1:]), token))
        words = []
    return (*found[:-1], *(last._replace(then="&" if last.then == "&" else "") for last in found[-1:]))


def _opening(words: list[str]) -> str:
    return " ".join([file_name(words[0]), *words[1:2]])
