"""Signals in plain words, for `carry why`."""

from collections.abc import Iterable, Mapping

from carryforward.distill.rules.weights import Linear

_PLAIN = {
    "wording:marked": "you asked for it to be remembered",
    "wording:standing": "it states a standing condition",
    "wording:keyed": "it gives a setting its value",
    "wording:always": "it is meant to hold every time",
    "wording:always_verb": "it is meant to hold every time",
    "wording:clause_forbids": "it forbids something",
    "wording:class_should": "it is worded as a rule",
    "wording:thing_should": "it is worded as a rule",
    "wording:own_taste": "it states a preference",
    "wording:onward": "it looks past the task at hand",
    "wording:breadth": "it covers a whole class of things",
    "wording:all": "it covers a whole class of things",
    "wording:only": "it sets a limit",
    "wording:must": "it is worded as a rule",
    "wording:should": "it is worded as a rule",
    "wording:ensure": "it is worded as a rule",
    "wording:forbid": "it forbids something",
    "wording:prefer": "it states a preference",
    "wording:want": "it states a preference",
    "wording:unwanted": "it turns something down",
    "wording:decide": "it settles a choice",
    "wording:use": "it settles a choice",
    "wording:contrast": "it picks one way over another",
    "wording:changed": "it reports a change of state",
    "wording:reason": "it comes with a reason",
    "after:reason": "it comes with a reason",
    "wording:principle": "it names a principle or convention",
    "wording:quality": "it sets a standard of quality",
    "wording:design": "it is about the design",
    "wording:process": "it is about how work is done here",
    "wording:checks": "it is about how work is checked",
    "wording:write_down": "you asked for it to be written down",
    "turn:write_down": "you asked for it to be written down",
    "wording:reminder": "you had to remind the agent of it",
    "wording:define": "it defines a term",
    "wording:defer": "it puts work off until later",
    "wording:cause": "it names a root cause",
    "wording:limit": "it names a limitation",
    "form:answer": "it answers the agent's question",
    "form:objection": "you stopped a tool call to say it",
    "form:proposal": "you accepted the agent's proposal",
    "form:plan": "it is part of a plan that you approved",
    "form:todo": "it was left unfinished",
    "response:restated": "the agent took it up in its reply",
    "response:written_down": "it went into the project's documents",
    "response:in_code": "it went into the code",
    "response:summarised": "the session's summary kept it",
    "response:instructions_changed": "the agent changed its instruction files for it",
    "response:conceded": "the agent gave way to it",
    "response:returned_to": "you came back to it in that session",
    "recurrence:restated": "you made a like point in other sessions",
    "recurrence:sessions": "you made a like point in other sessions",
    "recurrence:concern": "you raised the same concern in other sessions",
    "dependence:topic": "later sessions came back to its topic",
    "dependence:files": "later sessions changed the files that it is about",
    "state:late": "little has happened since that could have outdated it",
    "state:open": "it is still open",
}
_WORTH_NAMING = 0.1  # log-odds
_MOST = 4


def strongest(model: Linear, signals: Mapping[str, float]) -> tuple[str, ...]:
    """The names of the signals that added most, among those that can be put in words."""
    parts = {name: model.weights.get(name, 0) * signals[name] for name in _PLAIN.keys() & signals.keys()}
    named = [name for name, part in parts.items() if part >= _WORTH_NAMING]
    return tuple(sorted(named, key=lambda name: (-parts[name], name))[:_MOST])


def plain(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_PLAIN[name] for name in names))
