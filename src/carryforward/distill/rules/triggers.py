"""When an entry should be brought up, and when not."""

import re
from collections.abc import Iterator
from itertools import chain

from carryforward.claims.person import everyday_words
from carryforward.entries.draft import Drafts
from carryforward.entries.steps import Add, Rate, Signed, Support
from carryforward.hook.words import key, words
from carryforward.text import Memo, file_name
from carryforward.text.terms import STOP_WORDS

_MOST_WORDS = 60
_MOST_FILES = 5
# An exception that the entry itself makes: "..., but that does not apply to the docs site".
_EXCEPTION = re.compile(
    r"\b(?:does(?: not|n['’]?t) apply (?:to|in|for)|except (?:for|in|on|under)) (?P<what>(?:[^,;:.()]|\.(?=\w)){2,60})",
    re.IGNORECASE,
)
_LONGEST_EXCEPTION = 3  # words
_KEYS_OF_PIECE = Memo(lambda piece: tuple(key(word) for word in words(piece) if word not in STOP_WORDS))


def derived(drafts: Drafts) -> Iterator[Signed]:
    """Each time that the person says it again, its words widen the triggers."""
    for draft in drafts:
        by_id = {one.words.id: one for one in draft.statements}
        statements = [by_id[name] for name in draft.order]
        steps = (one.step for one in statements if isinstance(one.step, Add | Support))
        given = dict.fromkeys(trigger for step in steps for trigger in step.triggers)
        suggested = [trigger.casefold() for trigger in given]
        said = topic_words(" ".join([draft.text, *(one.words.text for one in statements)]))[:_MOST_WORDS]
        files = list(dict.fromkeys(file_name(file) for one in statements for file in one.words.files))[:_MOST_FILES]
        bring = tuple(dict.fromkeys([*everyday_words(draft.key or ""), *suggested, *said, *files]))
        governed = tuple(trigger for trigger in given if " " not in trigger and ("/" in trigger or "." in trigger))
        never = _exceptions(draft.text)
        yield Signed(step=Rate(target=draft.name, bring_when=bring, do_not_bring_when=never, files=governed))


def topic_words(text: str) -> list[str]:
    """One spelling of each word or identifier that says something of a topic."""
    return list({key(word): word for word in words(text) if word not in STOP_WORDS}.values())


def topic_keys(text: str) -> set[str]:
    return set(chain.from_iterable(map(_KEYS_OF_PIECE.__getitem__, text.split())))


def _exceptions(text: str) -> tuple[str, ...]:
    found = ([word for word in clause["what"].split() if topic_keys(word)] for clause in _EXCEPTION.finditer(text))
    return tuple(" ".join(named) for named in found if 0 < len(named) <= _LONGEST_EXCEPTION)
