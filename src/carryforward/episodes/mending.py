"""The errors of a session, each with what mended it. Only what a pass followed counts, and only where that is plain."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from carryforward.entries.digest import Failure
from carryforward.entries.entry import Ref, Span
from carryforward.episodes import checks
from carryforward.episodes.shell import commands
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
    """An edit or a new wording counts only where the error points to it. Much else happens between two runs."""
    (line, key), steps, is_edited = cause(first.output), list[str](), False
    for event, call in later:
        if call.edits and not call.failed:
            # Once files have changed, a command in between is as likely to be a formatter as the cure.
            steps, is_edited = steps if is_edited else [], True
            steps += (_change(work, edit) for edit in call.edits if _is_pointed_to(edit, line))
        elif call.shell and _is_a_retry(first, call) and cause(call.output)[1] == key:
            steps = []  # those did not help
        elif call.shell and _passed(call):
            if _words(first) == _words(call):
                return ("; ".join(dict.fromkeys(steps)), event) if 0 < len({*steps}) <= _MOST_STEPS else None
            if _is_a_retry(first, call) and (reworded := _rewording(work, first, call, line)):
                return reworded, event
            if not is_edited and _prepares(call):
                steps.append(f"running `{work.command(call)}`")
    return None


def _prepares(call: Call) -> bool:
    makes_files = any(one.program in ("mkdir", "cp", "rm", "mv", "touch") for one in commands(call.command))
    return makes_files or (checks.does_something(call) and not checks.is_a_check(call))


def _is_pointed_to(edit: Edit, line: str) -> bool:
    named = [name for name in _QUOTED.findall(line) if edit.old.count(name) != edit.new.count(name)]
    return bool(named) or bool(edit.old and file_name(edit.file) in line)


def _rewording(work: Work, first: Call, call: Call, line: str) -> str:
    """A command that only has something put before it, or that differs in a word which the error names."""
    before, now = work.local(first.command).split(), work.local(call.command).split()
    named = set(_WORD.findall(line))
    for _, a, b, c, d in (span for span in SequenceMatcher(None, before, now).get_opcodes() if span[0] != "equal"):
        old, new = " ".join(before[a:b]), " ".join(now[c:d])
        is_set_up = b == 0 and _words(first) <= _words(call)
        if is_set_up or not named.isdisjoint({*_WORD.findall(old)} ^ {*_WORD.findall(new)}):
            if len(work.command(call)) <= _LONGEST_CHANGE:
                return f"running `{work.command(call)}` instead"
            return f"writing `{new}` in place of `{old}`" if old and new and len(old + new) <= _LONGEST_CHANGE else ""
    return ""


def _words(call: Call) -> set[str]:
    """Less what only trims the output or changes the folder."""
    kept = (one for one in commands(call.command) if one.program not in ("cd", "head", "tail", "grep", "echo"))
    return {word for one in kept for word in (one.program, *one.arguments) if ">" not in word}


def _is_a_retry(first: Call, call: Call) -> bool:
    before, now = _words(first), _words(call)
    return bool(before and now) and len(before & now) >= _ALIKE * max(len(before), len(now))


def _passed(call: Call) -> bool:
    return not (call.failed or checks.names_an_error(call.output) or checks.was_not_run(call) or cause(call.output)[1])


def _change(work: Work, edit: Edit) -> str:
    """The first lines that differ."""
    old, new = edit.old.splitlines(), edit.new.splitlines()
    spans = [span for span in SequenceMatcher(None, old, new).get_opcodes() if span[0] != "equal"] if old else []
    before = shorten(one_line(" ".join(line for _, a, b, _, _ in spans[:1] for line in old[a:b])), _LONGEST_CHANGE)
    after = shorten(one_line(" ".join(line for _, _, _, a, b in spans[:1] for line in new[a:b])), _LONGEST_CHANGE)
    how = f"`{before}` to `{after}`" if before and after else f"adding `{after}`" if after else f"removing `{before}`"
    return f"changing {work.local(edit.file)}: {how}" if before or after else f"writing {work.local(edit.file)}"
