"""Whether a command passed, and which check speaks for the work. Where the record leaves a doubt, neither is said."""

import re
from collections.abc import Iterator, Sequence

from carryforward.episodes.shell import Command, commands
from carryforward.records.session import Act, Call, Event
from carryforward.text import file_name
from carryforward.text.patterns import lazy

# Programs that only look around or tidy up. That one of them passed or failed teaches nothing.
_IDLE_PROGRAMS = frozenset(
    """ls cat head tail grep rg find fd cd pwd echo printf which wc sed awk tree stat file sleep mkdir rm cp mv touch nl
    sort uniq diff git gh true test open ps lsof kill pkill date export for if done fi tee jq cut tr xargs
    """.split()  # noqa: SIM905
)
_INTERPRETERS = frozenset({"sh", "bash", "python", "python3", "node", "ruby"})
_TESTS = lazy(r"(?<![a-z])(?:(?:py|vi|run|unit|c)?tests?|r?spec|jest|mocha|tox)(?![a-z])")
_OTHER_CHECK = lazy(
    r"(?<![a-z])(?:check|typecheck|lint|build|vet|tsc|mypy|ruff|clippy|eslint|xcodebuild|verify|validate)(?![a-z])"
)
_CHECKS_NOTHING = frozenset({"install", "add", "format", "--collect-only", "--co", "--list", "--help", "--version"})
_TALLY = lazy(
    r"\b[1-9]\d{0,5} (?:failed|failing|failures?|errors?)\b|^(?:--- )?FAIL\b|^not ok\b|\bfail [1-9]|error TS\d"
    r"|BUILD FAILED",
    re.MULTILINE,
)
_ERROR = lazy(
    r"^\s{0,8}(?:FAIL(?:ED)?\b|--- FAIL|fatal:|panic:|error(?:\[\w{1,9}\])?:|npm ERR!|[\w.]{0,60}(?:Error|Exception): )"
    r"|command not found|No module named",
    re.MULTILINE,
)
_SIGNS = ("fail", "err", "exception: ", "not ok", "not found", "fatal:", "panic:", "no module")
_PASS = lazy(r"\b(?:pass(?:ed|es|ing)?|ok|succe\w+|built|compiled|0 (?:errors|issues))\b|[✓✔]", re.IGNORECASE)
_NOT_RUN = lazy(r"running in (?:the )?background|session ID|doesn't want to proceed|timed out|interrupted", re.I)
_OPENING = 160  # characters of output

Run = tuple[Event, Call]


def does_something(call: Call) -> bool:
    return call.shell and any(one.program not in _IDLE_PROGRAMS for one in commands(call.command))


def is_a_check(call: Call) -> bool:
    return any(_checks(call))


def was_not_run(call: Call) -> bool:
    """It was refused, cut off or left running."""
    return bool(_NOT_RUN.search(call.output[:_OPENING]))


def names_an_error(output: str) -> bool:
    # Most output has none of these, and the patterns are slow.
    low = output.lower()
    return any(sign in low for sign in _SIGNS) and bool(_ERROR.search(output) or _TALLY.search(output))


def failed(call: Call) -> bool:
    """A later command hides the exit status, and some formats do not record it."""
    if _hides_its_status(call):
        return names_an_error(call.output)
    return call.failed or (any(_checks(call)) and bool(_TALLY.search(call.output)))


def last(events: Sequence[Event], line: int) -> Run | None:
    """After that line. A failure stands until the same check, or a wider one, passes."""
    passed: Run | None = None
    failing: list[tuple[Run, str, set[str]]] = []
    is_stashed = False
    for event, after in zip(events, [*events[1:], None], strict=True):
        if not (call := event.call) or not call.shell or event.line <= line:
            continue
        stashes = [one for one in commands(call.command) if one.runs("git", "stash") and "list" not in one.arguments]
        if any(map(_edits, commands(call.command))):
            passed, failing = None, []
        if (made := list(_checks(call))) and not (is_stashed or stashes) and _has_result(call, after):
            if failed(call):
                failing += [((event, call), kind, targets) for kind, targets in made]
            else:
                passed = event, call
                failing = [old for old in failing if not any(k == old[1] and own <= old[2] for k, own in made)]
        is_stashed = {"pop", "apply"}.isdisjoint(stashes[-1].arguments) if stashes else is_stashed
    return failing[-1][0] if failing else passed


def _checks(call: Call) -> Iterator[tuple[str, set[str]]]:
    """The kind of each check in a call, and the words that narrow it down."""
    for one in commands(call.command):
        if one.program in _IDLE_PROGRAMS or not _CHECKS_NOTHING.isdisjoint(one.arguments):
            continue
        words = [word for word in one.arguments if (word == "--test" or word[0] != "-") and ">" not in word]
        scripts = map(file_name, words[:1]) if one.program in _INTERPRETERS else ()
        named = " ".join([one.program, *scripts, *(word for word in words[:2] if re.fullmatch(r"[\w:-]+", word))])
        if found := _TESTS.search(named) or _OTHER_CHECK.search(named):
            narrowing = {word for word in words if word not in ("run", ".", "./...", found[0])}
            yield "test" if found.re is _TESTS else found[0], narrowing


def _edits(one: Command) -> bool:
    is_in_place = one.program in ("sed", "perl") and any(re.match(r"-\w?i", word) for word in one.arguments)
    return is_in_place or one.runs("git", "apply") or one.runs("git", "restore")


def _hides_its_status(call: Call) -> bool:
    return any(one.then not in ("", "&&") and one.program not in _IDLE_PROGRAMS for one in commands(call.command))


def _has_result(call: Call, after: Event | None) -> bool:
    """Not one that was refused, cut off or left running."""
    if was_not_run(call) or not (call.output or after):
        return False
    if names_an_error(call.output):
        return failed(call)
    is_stopped = after is not None and after.act in (Act.REJECT, Act.INTERRUPT)
    return not is_stopped and (not _hides_its_status(call) or bool(_PASS.search(call.output)))
