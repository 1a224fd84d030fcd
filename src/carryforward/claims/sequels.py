"""What a sentence does to the one before it."""

from carryforward.claims import conditions, wording
from carryforward.text.phrases import Phrases, folded

_LIMITS = Phrases("""
    ^unless, ^except, ^the only exception, ^only for, ^only until, ^only in, ^only when, ^only if, ^just for,
    ^thats only, ^thats just, ^that only, ^but only, ^but not, ^but just, ^excepto, ^salvo, ^sauf, ^außer, ^ただし,
    ^除非""")
_THIS_ONCE = Phrases("this, until, till")
_CANCELS = Phrases("""
    just kidding, jk, sorry i mean*, ^i meant, no wait, wait no, scratch that, never mind, forget it,
    on second thought*, ignore me, ^ignore that, i disagree, ^or at least, meant for another, wrong chat, wrong repo,
    wrong window, ^thats the bug, ^thats what they, ^thats what the, we dont follow""")


def limits(sequel: str) -> bool:
    """Without it, the sentence before would say too much."""
    words = _words(sequel)
    return bool(_LIMITS.search(words)) or (words.startswith("for this") and " only" in words)


def cancels(sequel: str) -> bool:
    """It takes the sentence back, or leaves it to this one occasion."""
    is_this_once = limits(sequel) and _THIS_ONCE.search(_words(sequel)) and not conditions.is_bounded(sequel)
    return bool(is_this_once or _CANCELS.search(_words(sequel)))


def _words(text: str) -> str:
    return folded(wording.plain(text)).lstrip("(")
