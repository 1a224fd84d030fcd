"""The errors of a session, each with what mended it. Only what a pass followed counts, and only where that is plain."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from carryforward.entries.digest import Failure
from carryforward.entries.entry import Ref, Span
from carryforward.episodes import checks
from carryforward.episodes.shell import Command, commands
from carryforward.episodes.work import Work
from carryforward.hook.failures import cause
from carryforward.records.session import Call, Edit, Event, Session
from carryforward.store.rows import Transcript
from carryforward.text import file_name, one_line, shorten

_WINDOW = 15  # later calls, among which the pass is looked for
_ALIKE = 0.5  # the share of its words that a reworded command keeps
_MOST_STEPS = 3  # with more between the error and the pass, nobody can tell which mended it
_LONGEST_CHANGE = 160
_MOST_KEPT = 40
_PUT_RIGHT = 0.7  # the likeness of a word to its correction; another operand is another command
_LONGEST_COMMAND = 2000
_TRIMMING = re.compile(r" 2>&1| \| (?:head|tail|grep) [^|;&]{0,200}")
_ONLY_LOOK = frozenset(
    {"cd", "ls", "cat", "head", "tail", "grep", "rg", "find", "pwd", "echo", "which", "wc", "ps", "lsof", "sleep", "nl"}
    | {"stat", "file", "tree", "diff", "jq", "awk", "sort", "date", "test", "true", "printf", "printenv", "xxd"}
)
_ASKING = frozenset(
    {"--version", "--help", "version", "info", "status", "list", "ls", "ps", "show", "log", "logs", "diff"}
)
_QUOTED = re.compile(r"""['"`]([^'"`\s]{3,80})['"`]""")
_WORD = re.compile(r"[\w-]{1,80}(?:[.:][\w-]{1,80}){0,4}")


def failures(session: Session, transcript: Transcript) -> list[Failure]:
    calls = [(event, event.call) for event in session.events if event.call]
    work, found = Work((), transcript.name, session.cwd), dict[str, Failure]()
    for number, (event, call) in enumerate(calls):
        if not (call.shell and (call.failed or checks.names_an_error(call.output))):
            continue
        line, key = cause(call.output)
        if key and (call.failed or checks.does_something(call)) and not (key in found and found[key].mend):
            mend, passed = _mend(work, call, calls[number + 1 : number + 1 + _WINDOW]) or ("", event)
            ref = Ref(transcript.name, event.line, passed.end_line)
            span = Span(str(ref), transcript.source, work.local(line), event.time or session.started, transcript.owner)
            if mend or key not in found:
                found[key] = Failure(event=event.id, key=key, command=work.command(call), span=span, mend=mend)
    return sorted(found.values(), key=lambda one: not one.mend)[:_MOST_KEPT]


def _mend(work: Work, first: Call, later: Sequence[checks.Run]) -> tuple[str, Event] | None:
    """An edit counts only where the error points to it. Of the commands in between, all that change something do."""
    (line, key), steps, is_edited = cause(first.output), list[str](), False
    for event, call in later:
        if call.edits and not call.failed:
            # Once files have changed, a command in between is as likely to be a formatter as the cure.
            steps, is_edited = steps if is_edited else [], True
            steps += (_change(work, edit) for edit in call.edits if _is_pointed_to(edit, line, first.output))
        elif call.shell and _is_a_retry(first, call) and cause(call.output)[1] == key:
            steps = []  # those did not help
        elif call.shell and _passed(call):
            if _typed(work, first) == _typed(work, call):
                return ("; ".join(dict.fromkeys(steps)), event) if 0 < len({*steps}) <= _MOST_STEPS else None
            if not (is_edited or steps) and (reworded := _rewording(work, first, call, line)):
                return reworded, event
            made = commands(call.command)
            if not is_edited and any(map(_changes_something, made or [None])) and not checks.is_a_check(call):
                if len(made) > _MOST_STEPS or len(" ".join(_typed(work, call))) > _LONGEST_CHANGE:
                    return None  # a script of its own, in which the cure cannot be pointed to
                steps.append(f"running `{work.command(call)}`")
    return None


def _changes_something(command: Command | None) -> bool:
    """None is a line that only sets a variable."""
    if command is None or command.program == "sed":
        return command is None or any(word.startswith("-i") for word in command.arguments)
    return command.program not in _ONLY_LOOK and _ASKING.isdisjoint(command.arguments[:2])


def _is_pointed_to(edit: Edit, line: str, output: str) -> bool:
    """By a name that the error quotes, or by a place in it."""
    named = [name for name in _QUOTED.findall(line) if edit.old.count(name) != edit.new.count(name)]
    name = file_name(edit.file)
    is_placed = name in line or bool(re.search(rf"--> \S*{re.escape(name)}:", output))
    # Among errors of several kinds, an edit of that file may be for any of them.
    return bool(named) or bool(
        edit.old and is_placed and len({cause(row)[1] for row in output.splitlines()} - {""}) == 1
    )


def _rewording(work: Work, first: Call, call: Call, line: str) -> str:
    """The command with a set-up before it or an option more, or with a word that the error names put right."""
    before, now = _typed(work, first), _typed(work, call)
    spans = [span for span in SequenceMatcher(None, before, now).get_opcodes() if span[0] != "equal"]
    for _, a, b, c, d in spans if len(spans) <= _MOST_STEPS else ():
        old, new = " ".join(before[a:b]), " ".join(now[c:d])
        is_added = not old and len(spans) == 1 and (a == 0 or new.startswith("--"))
        is_named = not set(_WORD.findall(line)).isdisjoint({*_WORD.findall(old)} ^ {*_WORD.findall(new)})
        is_put_right = old and (old in new or SequenceMatcher(None, old, new).ratio() >= _PUT_RIGHT)
        if is_added or (is_put_right and (is_named or a == 0)) or (is_named and not old and _is_a_retry(first, call)):
            if len(typed := " ".join(now)) <= _LONGEST_CHANGE:
                return f"running `{typed}` instead"
            return f"writing `{new}` in place of `{old}`" if old and new and len(old + new) <= _LONGEST_CHANGE else ""
    return ""


def _typed(work: Work, call: Call) -> list[str]:
    """Its words, less what only trims its output or goes to the project's own folder."""
    line = call.command[:_LONGEST_COMMAND].replace(f"cd {work.prefixes[0][:-1]} && " if work.prefixes else "\0", "")
    return work.local(_TRIMMING.sub("", line)).split()


def _words(call: Call) -> set[str]:
    kept = (one for one in commands(call.command) if one.program not in _ONLY_LOOK)
    return {word for one in kept for word in (one.program, *one.arguments) if ">" not in word}


def _is_a_retry(first: Call, call: Call) -> bool:
    before, now = _words(first), _words(call)
    return bool(before and now) and len(before & now) >= _ALIKE * max(len(before), len(now))


def _passed(call: Call) -> bool:
    if call.command.rstrip().endswith("&") or "grep -v" in call.command:  # nothing would show that it failed
        return False
    return not (call.failed or checks.names_an_error(call.output) or checks.was_not_run(call) or cause(call.output)[1])


def _change(work: Work, edit: Edit) -> str:
    """The first lines that differ."""
    old, new = edit.old.splitlines(), edit.new.splitlines()
    spans = [span for span in SequenceMatcher(None, old, new).get_opcodes() if span[0] != "equal"] if old else []
    before = shorten(one_line(" ".join(line for _, a, b, _, _ in spans[:1] for line in old[a:b])), _LONGEST_CHANGE)
    after = shorten(one_line(" ".join(line for _, _, _, a, b in spans[:1] for line in new[a:b])), _LONGEST_CHANGE)
    how = f"`{before}` to `{after}`" if before and after else f"adding `{after}`" if after else f"removing `{before}`"
    return f"changing {work.local(edit.file)}: {how}" if before or after else f"writing {work.local(edit.file)}"
