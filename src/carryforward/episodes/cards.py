"""Makes a card of each piece of work in a session. What the transcript does not show is left out, not guessed."""

import re
from collections.abc import Sequence
from itertools import takewhile

from carryforward.claims.classifying import is_standing_order
from carryforward.claims.wording import says
from carryforward.entries.card import Card, Check, Stop
from carryforward.entries.entry import Ref
from carryforward.episodes import checks, quoting, splitting, stopping
from carryforward.episodes.shell import Command, commands
from carryforward.episodes.stopping import closing
from carryforward.episodes.work import Work, is_a_chore
from carryforward.records.session import Act, Call, Event, Session, Speaker
from carryforward.text import fingerprint, shorten
from carryforward.text.phrases import Phrases

_FEWEST_CALLS = 3  # with fewer, and nothing changed or planned, it was only talk
_ASKED, _REPORTED, _CLOSED_WITH = 40, 65, 35  # tokens
_LONGEST_SUBJECT, _LONGEST_RULE, _MOST_FILES = 90, 300, 12
_SUBJECT = re.compile(r"""\bcommit\b[^\n]{0,80}? -a?m ?["'](?:\$\(cat <<\S+\s+)?([^"\n]{3,300})""")
_SWITCHED = re.compile(r"^Switched to (?:a new )?branch '([^'\n]{1,100})'", re.MULTILINE)
_FOR_GOOD = Phrases("always, never, from now on, going forward")
_COMMITTED = re.compile(r"\[\S{1,250} (?:\(root-commit\) )?[0-9a-f]{7,40}\]")


def of(session: Session, name: str) -> list[Card]:
    """`name` is the transcript's. Talk that follows a piece of work belongs to it."""
    if session.scripted:
        return []
    pieces: list[list[Event]] = []
    for events in splitting.split(session.events):
        if _is_work(events):
            pieces.append(events)
        elif pieces:
            pieces[-1] += events
    found, branch = [], ""
    # Some clients record the branch only as it was when the session began.
    is_tracked = len({event.branch for event in session.events} - {""}) > 1
    for events in pieces:
        work = Work(events, name, session.cwd)
        recorded = next((event.branch for event in reversed(events) if event.branch), "")
        branch = recorded if is_tracked else _switched_to(work) or branch or recorded
        if card := _card(work, "" if branch == "HEAD" else branch):
            card.ended = card.ended or session.started
            found.append(card)
    return found


def _switched_to(work: Work) -> str:
    for _, call in reversed(work.calls):
        if call.shell and not call.failed and (said := _SWITCHED.findall(call.output)):
            return str(said[-1])
        for one in reversed(commands(call.command)) if call.shell and not call.failed else ():
            if (one.runs("git", "switch") or one.runs("git", "checkout", "-b")) and (names := _names(one)):
                return names[0]
    return ""


def _names(command: Command) -> list[str]:
    return [word for word in command.arguments[1:] if re.fullmatch(r"\w[\w./-]{0,100}", word)]


def _is_work(events: Sequence[Event]) -> bool:
    """Some people run the commands themselves."""
    calls = [event.call for event in events if event.call]
    given = sum("```" in event.text for event in events if event.speaker is Speaker.AGENT)
    is_planned = any(event.act is Act.PLAN for event in events)
    return len(calls) + given >= _FEWEST_CALLS or is_planned or any(call.changed for call in calls)


def _card(work: Work, branch: str) -> Card | None:
    events = work.events
    spoken = [event for event in stopping.before_goodbyes(events) if event.speaker is Speaker.PERSON]
    if not spoken:
        return None
    requests = [event for event in spoken if event.act is Act.SAY and not is_a_chore(event.text)]
    requests = [event for event in requests if not _only_sets_a_rule(events, event)] or requests
    answered = [event for event in requests if closing(events, event) or _calls_after(work, event)]
    first, last = (answered[0], answered[-1]) if answered else (spoken[0], spoken[0])
    plan = next((event for event in events if event.act is Act.PLAN and event.line <= first.line), None)
    card = Card(
        id=fingerprint(events[0].id, "card"),
        ref=str(Ref(work.name, events[0].line, max(event.end_line for event in events))),
        last_event="" if events[-1].call else next(e.id for e in reversed(events) if e.speaker is not Speaker.MACHINE),
        ended=next((event.time for event in reversed(events) if event.time), None),
        branch=branch,
        asked=quoting.title(plan.text, _ASKED) if plan else quoting.request(first, _ASKED),
        then_asked=quoting.request(last, _ASKED) if last is not first or (plan and last.line > plan.end_line) else "",
        changed=tuple(file.text for file in work.changed()[0][:_MOST_FILES] if work.is_of_the_project(file.text)),
    )
    _add_what_was_run(card, work)
    card.stop, card.left = stopping.of(events)
    later = [event for event in spoken if event.line > last.line and event.text]
    # A "yes" is followed by the work that was asked for before it.
    worked = next((event for event in reversed(later) if event.line < work.last_change), last)
    if worked is last and stopping.is_only_a_nod(events, last):
        worked = next((event for event in reversed(answered) if not stopping.is_only_a_nod(events, event)), last)
    report, final = closing(events, worked), closing(events, later[-1]) if later else None
    card.reported = quoting.report(report.text, _REPORTED) if report else ""
    card.closed_with = quoting.report(final.text, _CLOSED_WITH) if final and final is not report else ""
    if card.stop is Stop.NEXT_STEPS:  # they are given as what is left
        card.reported = card.reported.removesuffix(card.left).strip()
        card.closed_with = card.closed_with.removesuffix(card.left).strip()
    return card


def _only_sets_a_rule(events: Sequence[Event], said: Event) -> bool:
    turn = takewhile(lambda event: not event.is_prompt, events[events.index(said) + 1 :])
    words = said.text[:_LONGEST_RULE]
    return not any(event.call for event in turn) and says(_FOR_GOOD, words) and is_standing_order(words)


def _add_what_was_run(card: Card, work: Work) -> None:
    tried = [(at, call) for at, call in work.calls if call.shell and any(map(_commits, commands(call.command)))]
    card.is_uncommitted = bool(card.changed) and not any(at.line > work.last_change and not c.failed for at, c in tried)
    made = [call for at, call in tried if _has_committed(call) and (call.output or at is not work.events[-1])]
    if made and (subject := _SUBJECT.search(made[-1].command)):
        card.commit = shorten(subject[1].partition("' &&")[0].rstrip("'"), _LONGEST_SUBJECT)
    if found := checks.last(work.events, work.last_change):
        call = found[1]
        error = work.error(call) if checks.failed(call) and checks.names_an_error(call.output) else ""
        card.check = Check(work.command(call), not checks.failed(call), error)
    shell = [
        (at.line, call) for at, call in work.calls if call.shell and not call.failed and at.line > work.last_change
    ]
    last_commit = max((at.line for at, _ in tried), default=0)
    for one in (one for line, call in shell if line > last_commit for one in commands(call.command)):
        _take_back(card, one, has_commits=bool(tried))


def _take_back(card: Card, command: Command, *, has_commits: bool) -> None:
    """Leaves out what the command threw away."""
    restores = (
        command.runs("git", "checkout") or command.runs("git", "restore")
    ) and "--staged" not in command.arguments
    if command.runs("git", "reset", "--hard") and {"HEAD~1", "HEAD~", "HEAD^"}.intersection(command.arguments):
        card.commit = ""
        kept: tuple[str, ...] = ()
    elif not card.is_uncommitted:
        return
    elif command.runs("git", "reset", "--hard") or (restores and "." in command.arguments):
        kept = ()
    else:
        kept = tuple(file for file in card.changed if not (restores and file in command.arguments))
    if kept != card.changed:
        card.check, card.is_uncommitted = None, bool(kept)
        card.changed = card.changed if has_commits and card.commit else kept


def _commits(command: Command) -> bool:
    return command.runs("git", "commit")


def _has_committed(call: Call) -> bool:
    is_hidden = any(_commits(one) and one.then not in ("", "&&") for one in commands(call.command))
    return bool(_COMMITTED.search(call.output)) or not (call.failed or is_hidden)


def _calls_after(work: Work, said: Event) -> bool:
    return any(event.line > said.line for event, _ in work.calls)
