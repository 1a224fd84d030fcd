"""How the record of a piece of work ends, and with which words."""

import re
from collections.abc import Sequence
from itertools import takewhile

from carryforward.entries.card import Stop
from carryforward.episodes import quoting
from carryforward.episodes.shell import commands
from carryforward.records.session import Act, Event, Speaker
from carryforward.text import sentences, tokens
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import term_set
from carryforward.transcripts.salience import is_acknowledgement

_LEFT = 45  # tokens
_SHORT, _A_NOD = 150, 12  # tokens of a closing message
_ABOUT_TO = re.compile(
    r"(?:(?:now|next|first|then|so|good|ok|okay|great|perfect)\W+)*"
    r"(?:let me(?! know)|lets|ill|i will|im going|i need)\b"
    r"|(?:now|next),? (?!the |it |we |you |all |everything |both |there )\w+ (?:the|a|all|this|these)\b"
)
_ANSWERS = re.compile(r"n'?o?t\b|\b(?:no|nope|nah|yes|yeah|yep|sure)\b")
_GOODBYES = """thanks, thank you, a lot, thx, cheers, bye, goodbye, good night, see you, tomorrow, later, thats all,
    thats it, for today, for now, ありがとう, 谢谢, 謝謝, gracias, obrigado, danke, merci,
    bis morgen, hasta mañana, à demain"""
_GOODBYE = Phrases(_GOODBYES)
_PARTING = Phrases(
    f"{_GOODBYES}, great, perfect, nice, awesome, works, it works, that works, looks good, all good, done, merged"
)


def closing(events: Sequence[Event], said: Event) -> Event | None:
    """The message with which the agent ended the turn that follows these words."""
    turn: list[Event] = []
    for event in events[events.index(said) + 1 :]:
        if event.is_prompt and turn:
            if only_says_goodbye(event.text) and turn[-1].act is Act.SAY:
                return turn[-1]
            break
        turn += [event] if event.speaker is Speaker.AGENT and event.act is not Act.TODO else []
    return turn[-1] if turn and _closes(turn[-1]) else None


def only_says_goodbye(text: str) -> bool:
    return _only(_GOODBYE, text)


def before_goodbyes(events: Sequence[Event]) -> Sequence[Event]:
    """Thanks, and the agent's answer to them, say nothing of where the work stands."""
    end = len(events)
    for at in range(len(events) - 1, 0, -1):
        if events[at].call or (events[at].is_prompt and not only_says_goodbye(events[at].text)):
            break
        end = at if events[at].is_prompt else end
    return events[:end]


def of(whole: Sequence[Event]) -> tuple[Stop, str]:
    events = before_goodbyes(whole)
    told = [event for event in events if event.speaker is not Speaker.MACHINE and event.act is not Act.TODO]
    last, prompt = told[-1], next((event for event in reversed(told) if event.is_prompt), told[0])
    if last is prompt:
        was_asked = len(told) > 1 and quoting.question(told[-2].text, _LEFT)
        if len(told) == 1 or not (_only(_PARTING, last.text) or (is_acknowledgement(last.text) and not was_asked)):
            return Stop.UNANSWERED, quoting.request(last, _LEFT)
        last = told[-2]
    plan = next((event for event in reversed(told[-3:]) if event.act is Act.PLAN), None)
    if plan and all(event.act in (Act.REJECT, Act.INTERRUPT) for event in told[told.index(plan) + 1 :]):
        return Stop.PLAN, quoting.title(plan.text, _LEFT)
    turn = [event for event in events if event.line > prompt.line]
    if not (_closes(last) or (last.act is Act.SAY and len(events) < len(whole))):
        todo = next((event.text for event in reversed(turn) if event.act is Act.TODO), "")
        return Stop.CUT_OFF, quoting.report("\n".join(row[4:] for row in todo.split("\n") if row[:3] == "[ ]"), _LEFT)
    if asked := quoting.question(last.text, _LEFT):
        return Stop.QUESTION, asked
    if steps := quoting.next_steps(last.text, _LEFT):
        return Stop.NEXT_STEPS, steps
    run = (one for event in turn if event.call and not event.call.failed for one in commands(event.call.command))
    if any(one.runs("gh", "pr", "create") for one in run) and "merged" not in last.text:
        return Stop.REVIEW, ""
    # A few words in answer to a remark do not sum the work up.
    is_a_summary = tokens(last.text) <= _SHORT and not (last.line > prompt.line and is_only_a_nod(events, prompt))
    return Stop.CLOSED if is_a_summary else Stop.NOT_ASKED, ""


def is_only_a_nod(events: Sequence[Event], said: Event) -> bool:
    """The agent's whole answer to these words."""
    turn = list(takewhile(lambda event: not event.is_prompt, events[events.index(said) + 1 :]))
    return not any(event.call for event in turn) and tokens(" ".join(event.text for event in turn)) <= _A_NOD


def _closes(event: Event) -> bool:
    """Words that say what the agent is about to do end no turn."""
    if event.speaker is not Speaker.AGENT or event.act is not Act.SAY or not (parts := sentences.split(event.text)):
        return False
    words = folded(parts[-1].text)
    waits = re.search(r"\b(?:if|once|when|wait\w*)\b|\?", words)
    return parts[-1].code or not (words.endswith((":", "：")) or (_ABOUT_TO.match(words) and not waits))


def _only(phrases: Phrases, text: str) -> bool:
    if tokens(text) > _SHORT:
        return False
    words = folded(text)
    return bool(phrases.search(words)) and not term_set(phrases.sub(" ", words)) and not _ANSWERS.search(words)
