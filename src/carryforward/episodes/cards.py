"""Makes a card of each piece of work in a session. What the transcript does not show is left out, not guessed."""

import re
from collections.abc import Sequence

from carryforward.entries.card import Card, Check, Stop
from carryforward.entries.entry import Ref
from carryforward.episodes import quoting, splitting
from carryforward.episodes.work import Work, failed, is_a_chore
from carryforward.records.session import Act, Event, Session, Speaker
from carryforward.text import fingerprint, shorten, tokens

_FEWEST_CALLS = 3  # with fewer, and nothing changed or planned, it was only talk
_ASKED, _REPORTED, _CLOSED_WITH, _LEFT = 40, 65, 35, 45  # tokens
_SHORT = 150  # tokens of a closing message
_LONGEST_SUBJECT, _MOST_FILES = 90, 12
_COMMITS = re.compile(r"\bgit(?: -C \S+)? commit\b")
_SUBJECT = re.compile(r"""\bgit(?: -C \S+)? commit\b[^\n]{0,80}? -a?m ?["'](?:\$\(cat <<\S+\s+)?([^"\n]{3,300})""")
_BRANCHES = re.compile(r"\bgit (?:checkout -b|switch -c|switch --create) ([\w./-]{1,100})")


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
        made = [
            new for _, call in work.calls if call.shell and not call.failed for new in _BRANCHES.findall(call.command)
        ]
        branch = recorded if is_tracked else made[-1] if made else branch or recorded
        if card := _card(work, "" if branch == "HEAD" else branch):
            card.ended = card.ended or session.started
            found.append(card)
    return found


def _is_work(events: Sequence[Event]) -> bool:
    """Some people run the commands themselves."""
    calls = [event.call for event in events if event.call]
    given = sum("```" in event.text for event in events if event.speaker is Speaker.AGENT)
    is_planned = any(event.act is Act.PLAN for event in events)
    return len(calls) + given >= _FEWEST_CALLS or is_planned or any(call.changed for call in calls)


def _card(work: Work, branch: str) -> Card | None:
    events = work.events
    spoken = [event for event in events if event.speaker is Speaker.PERSON]
    if not spoken:
        return None
    requests = [event for event in spoken if event.act is Act.SAY and not is_a_chore(event.text)]
    answered = [event for event in requests if _closing(events, event) or _calls_after(work, event)]
    first, last = (answered[0], answered[-1]) if answered else (spoken[0], spoken[0])
    plan = next((event for event in events if event.act is Act.PLAN and event.line <= first.line), None)
    card = Card(
        id=fingerprint(events[0].id, "card"),
        ref=str(Ref(work.name, events[0].line, max(event.end_line for event in events))),
        last_event=next(e.id for e in reversed(events) if e.speaker is not Speaker.MACHINE and not e.call),
        ended=next((event.time for event in reversed(events) if event.time), None),
        branch=branch,
        asked=quoting.title(plan.text, _ASKED) if plan else quoting.request(first, _ASKED),
        then_asked=quoting.request(last, _ASKED) if last is not first or (plan and last.line > plan.end_line) else "",
        changed=tuple(file.text for file in work.changed()[0][:_MOST_FILES] if work.is_of_the_project(file.text)),
    )
    _add_what_was_run(card, work)
    card.stop, card.left = _stop(events)
    chores = [event for event in spoken if event.line > last.line and event.text]
    # A "yes" is followed by the work that was asked for before it.
    worked = next((event for event in reversed(chores) if event.line < work.last_change), last)
    report, final = _closing(events, worked), _closing(events, chores[-1]) if chores else None
    card.reported = quoting.report(report.text, _REPORTED) if report else ""
    card.closed_with = quoting.report(final.text, _CLOSED_WITH) if final and final is not report else ""
    return card


def _add_what_was_run(card: Card, work: Work) -> None:
    commits = [(at, call) for at, call in work.calls if call.shell and _COMMITS.search(call.command)]
    commits = [(at, call) for at, call in commits if not call.failed and at is not work.events[-1]]
    card.is_uncommitted = bool(card.changed) and not any(at.line > work.last_change for at, _ in commits)
    if commits and (subject := _SUBJECT.search(commits[-1][1].command)):
        card.commit = shorten(subject[1].partition("' &&")[0].rstrip("'"), _LONGEST_SUBJECT)
    if found := work.last_check(work.last_change):
        call = found[1]
        card.check = Check(work.command(call), not failed(call), work.error(call) if failed(call) else "")


def _calls_after(work: Work, said: Event) -> bool:
    return any(event.line > said.line for event, _ in work.calls)


def _closing(events: Sequence[Event], said: Event) -> Event | None:
    """The message with which the agent ended its turn. Words before a further call only say what it will do."""
    turn: list[Event] = []
    for event in events[events.index(said) + 1 :]:
        if event.is_prompt and turn:
            break
        turn += [event] if event.speaker is Speaker.AGENT and event.act is not Act.TODO else []
    return turn[-1] if turn and turn[-1].act is Act.SAY and turn[-1].text else None


def _stop(events: Sequence[Event]) -> tuple[Stop, str]:
    told = [event for event in events if event.speaker is not Speaker.MACHINE and event.act is not Act.TODO]
    last, prompt = told[-1], next((event for event in reversed(told) if event.is_prompt), told[0])
    if last is prompt and not is_a_chore(last.text):
        return Stop.UNANSWERED, quoting.request(last, _LEFT)
    plan = next((event for event in reversed(told[-3:]) if event.act is Act.PLAN), None)
    if plan and all(event.act in (Act.REJECT, Act.INTERRUPT) for event in told[told.index(plan) + 1 :]):
        return Stop.PLAN, quoting.title(plan.text, _LEFT)
    if last is prompt and len(told) > 1 and not quoting.question(told[-2].text, _LEFT):  # "thanks"
        last = told[-2]
    todo = next((event for event in reversed(events) if event.act is Act.TODO and event.line > prompt.line), None)
    unticked = [row[4:] for row in todo.text.split("\n") if row.startswith("[ ]")] if todo else []
    if last.speaker is not Speaker.AGENT or last.act is not Act.SAY or not last.text:
        return Stop.CUT_OFF, quoting.report("\n".join(unticked), _LEFT)
    if asked := quoting.question(last.text, _LEFT):
        return Stop.QUESTION, asked
    steps = quoting.next_steps(last.text, _LEFT)
    calls = (event.call for event in events if event.call and event.line > prompt.line and not event.call.failed)
    is_in_review = any("pr create" in call.command for call in calls) and "merged" not in last.text
    if steps or is_in_review:
        return Stop.NEXT_STEPS if steps else Stop.REVIEW, steps
    return Stop.CLOSED if tokens(last.text) <= _SHORT else Stop.NOT_ASKED, ""
