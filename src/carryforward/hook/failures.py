"""What makes two failures the same: the line that gives the cause, less its paths, numbers and times."""

from __future__ import annotations

import re

EDGE = 600  # the characters of an output's start and end that a transcript's call keeps
_LONGEST_LINE = 300
_FEWEST_WORDS = 3
# Without a capital or a colon around them, most of these words are only prose or code.
_CAUSE = (
    r"(?:^|: |\] |^E +)(?:[\w.]{0,60}(?:Error|Exception)|error|ERROR|fatal|FATAL|panic)(?: ?\[?[A-Z]{1,3}\d+\]?)?: "
    r"|^\S+\.\w+:\d+:\d+: |ERR[_!]|: not found$|command not found|[Uu]nknown (?:command|flag|option)"
    r"|unrecognized (?:arg|option)|^(?:Could not|Cannot|Unable to|Failed to) |No module named|[Pp]ermission denied"
    r"|not permitted|not recognized as|^npm error (?!code |path |A complete)|^Error response |^FATAL ERROR"
    r"|\bECONNREFUSED\b|^\w+\.exceptions\.\w+: |^go: .*needed"
)
# A total, a wrapper's word that something under it failed, or a test's own expectation: none says why.
_NO_CAUSE = (
    r"assert|\bexpect[(:]|warning|exit(?:ed with)? (?:code|status)|failed\W*$|_fail\b|lifecycle|\d+ (?:errors?|failed)"
    r"|traceback|={3}|\.{5}|no such file|enoent|error occurred|could not compile|aborting due|failed to push"
    r"|tool_use_error|\bhook\b"
)
_VIEWERS = frozenset({"cd", "cat", "head", "tail", "grep", "rg", "sed", "nl", "echo", "printf", "git", "gh", "carry"})
_COLOUR = r"\x1b\[[\d;]*\w"
_PLACE = r"\S*[/\\]\S*|\S+\.\w+[:(]\d\S*|\(eval\)|\bline \d+|^(?:error: )?(?:\w*sh\b)?"
_NAMED = r"""(?:['"`]|(?:package|module) )([@\w][\w@.:-]*/[\w@./:-]*\w)"""
_NUMBER = r"\b(?=[a-f]*\d)[\da-f]+\b|(?<![a-z\d])\d\w*"  # TS2345 and python3 are names


def met(command: str, output: str, *, failed: bool) -> str:
    """The key of the error that a command met. One that passed may only have shown a log or a file that has one."""
    programs = (part.split()[:1] for part in command.replace("&&", "\n").replace(";", "\n").splitlines())
    return cause(output)[1] if failed or not _VIEWERS.issuperset(name for one in programs for name in one) else ""


def cause(output: str) -> tuple[str, str]:
    """The first line that gives one, and the key by which it is known again. Both are empty where there is none."""
    output = output.strip()
    kept = output if len(output) <= 2 * EDGE else f"{output[:EDGE]}\n{output[-EDGE:]}"
    for row in (re.sub(_COLOUR, "", kept) if "\x1b" in kept else kept).splitlines():
        line = row.strip()[:_LONGEST_LINE]
        if (
            _may_hold_one(line)
            and re.search(_CAUSE, line)
            and not re.search(_NO_CAUSE, line.lower())
            and (key := _key(line))
        ):
            return line, key
    return "", ""


def _may_hold_one(text: str) -> bool:
    """So that a command which passed does not wait for the patterns to compile."""
    low = text.lower()
    signs = (
        "err",
        "exception",
        "fatal",
        "panic",
        "not ",
        "unable",
        "unknown",
        "unrecog",
        "failed",
        "denied",
        "no module",
        "econn",
        "needed",
    )
    return any(sign in low for sign in signs) or low.count(":") > 2


def _key(line: str) -> str:
    # What is missing is the point of such an error, even where its name looks like a path.
    named = re.findall(_NAMED, line) if re.search("module|package|import", line, re.IGNORECASE) else []
    words = re.findall(r"\w+", re.sub(_NUMBER, " ", re.sub(_PLACE, " ", line.lower())))
    if line.endswith("not found") or "command not found" in line:  # shells differ in how they say it
        words = sorted({*words, "command"})
    return " ".join([*words, *named]) if len(words) >= _FEWEST_WORDS else ""
