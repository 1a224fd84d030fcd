"""Requests about memory itself: to keep something, and to forget something."""

import re
from enum import Enum, auto

from carryforward.claims import wording
from carryforward.claims.claim import Claim
from carryforward.text.patterns import lazy
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

_KEEP = Phrases("""
    ^remember, please remember, always remember, you to remember, ^can you remember that, remember this,
    remember that,
    memorise, memorize, keep in mind, keep that in mind, keep this in mind, bear in mind, bear that in mind,
    bear this in mind, for future reference, for the future, for next time, in future sessions, make a note,
    note that down, note this down, note for later, file that away, filing that away, file this away, dont forget that,
    dont forget this, never forget, commit this to memory, save this to memory, add this to your memory,
    from now on, from here on, from this point on, from this point forward, going forward, moving forward, henceforth,
    worth remembering, ^dont forget i, ^dont forget im, ^dont forget we, dont forget:, learn it, learn this, ^save that,
    ^store that, ^note that i, ^note that im, take note, make a mental note, hold on to that, so you know for,
    as a rule, 记住, 記住, 从现在起, 從現在起, 以后都, 以後都, 今後は, 覚えておいて, これからは""")
# With these, "remember" is a reminder of one step, a reassurance or the speaker's own memory.
_NOT_KEEP = Phrases("""
    i remember, i dont remember, i cant remember, do you remember, remember when, remember what, remember how,
    before moving forward, before going forward, keep moving forward, keep going forward, remember me, ^would you,
    ^remember the, ^remember our, ^remember their, ^remember which, in mind the, should keep in mind,
    will keep in mind, ill keep, can keep in mind, things to keep in mind, should remember, will remember, ill remember,
    it remember, app remember, users remember, doesnt remember, not remember""")
# The marker is in words that the person quotes, such as a prompt under test.
_QUOTED = lazy(r"""(?:^|\s)["`][^"`]{0,200}$""")
# It recalls where the task stands, which is over when the task is.
_PROGRESS = Phrases("weve now, we have now, we just, weve just, you just, i just ran, so far weve, this is just")
# "Put it in a file for future reference" says what the file is for.
_FILING = Phrases("put, save, write, add, store, create, document, record, log, move")
# "Remember to push" is one step; "remember to always push" is a rule.
_REMINDER = Phrases("remember to")
# With more after them, these are about a file.
_SAVING = lazy(r"(?:save|store) that \w")
# These mark a statement only where they open it or end it. Inside one, they say what the work is for.
_AT_AN_EDGE = Phrases("going forward, moving forward, for the future, for future reference, for next time")
_EDGE = 30  # characters
_MID_SENTENCE = lazy(
    r"(?:[,;—]| -+) ?(?:(?:and|but|also|please) ){0,3}(?:remember|(?:keep|bear) in mind)(?: that|[:,]) (?!for |when )",
    re.IGNORECASE,
)
# What is left of a sentence that is only a marker.
_EMPTY = frozenset(
    terms("important ever suggest note down future reference time one thing later always session following")
)
_POINTS_BACK = Phrases(
    "that in mind, this in mind, that away, this away, that down, remember that, remember it, note of that"
)
_SAYS_WHAT_FOR = lazy(r" (?:(?:for|next)\b.*|(?:when|if)\b[^,]*)")
_EVERYWHERE = Phrases("""
    in all my projects, in all of my projects, in every project, in any project, across all projects,
    across my projects, for all my projects, whatever the project, in all projects, in all my repos, in every repo""")
_A_RULE = Phrases("always, never, i prefer, i like, i want, i use, use, dont, do not, avoid")

# "Your memory" ends its phrase. With a noun after it, it is a program's: "your memory pool".
_YOURS = r"(?:yo)?ur (?:memory|memories|records)(?= ?(?:$|[,;:.!?—-]|(?:and|of|about|that|please|too|now|\w+ly)\b))"
_KNOWN = r"(?:what|everything|anything|all)(?: that)? (?:you know|you've stored|you remember|i(?:'ve)? told you) about "
_FORGET = lazy(
    r"(?:(?:can|could|would) you (?:please )?|i(?: want| need|'d like) you to |i'd rather you |pls )?"
    r"(?:(?P<forget>forget)(?: about)?|(?:erase|delete|remove|wipe|purge|scrub|clear|drop)"
    rf"(?:(?= {_KNOWN}|.{{0,120}}\b{_YOURS})|(?P<unsure>)(?= my .{{1,60}} from memory\W*$))"
    r"|(?:don't|do not|didn't|stop) (?:remember|stor|sav)(?:e|ing)?"
    r"(?:(?= th(?:at|is)\W*$)|(?P<unkept>)(?= my | where i )(?!.{1,80} (?:in|on|to|as|when|until|if) )))"
    rf"(?: from {_YOURS}:?)? (?P<what>[^,;!?—]{{1,200}}?)"
    r"(?: from (?:(?:yo)?ur )?(?:memory|memories|records)| please| entirely| completely)?"
    r"(?:[,;!?—]|\.(?: |$)| - | and |$)",
    re.IGNORECASE,
)
_TOLD = lazy(
    r"(?:(?:what|everything|anything|all)(?: that)? (?:i(?:'ve)? (?:\w+ )?(?:said|told you|mentioned)"
    r"|you know|you've stored) about|that(?= \w)(?: i (?:ever )?(?:said|told you|mentioned))?"
    r"|i (?:ever )?(?:said|told you|mentioned))\s",
    re.IGNORECASE,
)
# These speak of what the assistant keeps. "Stored" and "private" alone are as often about the code.
_STORAGE = Phrases("""
    it stored, that stored, this stored, be stored, you stored, youve stored, you have stored, it saved, that saved,
    this saved, be saved, you saved, youve saved, you have saved, your memory, remembered, on record, kept anywhere,
    its private, thats private, is private, was private, confidential""")
_AN_ENTRY = Phrases("rule, preference")
# With either of these, "forget" means "leave aside".
_THIS_TALK = Phrases("""
    instruction*, message*, comment*, question*, request*, suggestion*, prompt*, idea*, change*, point, answer, plan,
    approach, last one, earlier one, remark*, fix, edit*, proposal""")
_ASIDE = Phrases("for now, for the moment, for a moment, for a second, for today, for this, instead, lets, just do")


class Binds(Enum):
    """Which statement a marker is about."""

    HERE = auto()
    BACK = auto()
    FORWARD = auto()


def binding(text: str) -> Binds | None:
    words = folded(wording.core(text))
    marker = _KEEP.search(words)
    if not marker or _NOT_KEEP.search(words) or _QUOTED.search(words[: marker.start()]):
        return None
    if _SAVING.match(words) or _PROGRESS.match(words[marker.end() :].lstrip(" ,:").removeprefix("that ")):
        return None
    if marker[0].startswith("for ") and _FILING.match(words):
        return None
    if _REMINDER.search(words) and not wording.says(wording.ALWAYS, words):
        return None
    if (inner := _AT_AN_EDGE.search(words)) and inner.start() > _EDGE and inner.end() < len(words) - 2:
        return None
    rest = [term for term in terms(_KEEP.sub(" ", words)) if term not in _EMPTY]
    if text.rstrip().endswith(":") and len(rest) <= 2:
        return Binds.FORWARD
    back = _POINTS_BACK.search(words)
    # "Filing that away for when you suggest cafes" says why, but not what.
    if not rest or (back and back.start() < 12 and _SAYS_WHAT_FOR.fullmatch(words[back.end() :])):
        return Binds.BACK
    return Binds.HERE


def marked_clause(text: str) -> str:
    """Of "fix the footer, and remember that prices are in cents", what follows the marker. Else empty."""
    found = _MID_SENTENCE.search(text)
    rest = text[found.end() :] if found else ""
    return rest[0].upper() + rest[1:] if found and len(terms(text[: found.start()])) > 1 and terms(rest)[1:] else ""


def is_everywhere(text: str) -> bool:
    return wording.says(_EVERYWHERE, text) and wording.says(_A_RULE, text)


def to_forget(text: str) -> Claim | None:
    """A request to forget. "That" stands for what was just said. It is tentative where it may be about a program."""
    found = _FORGET.match(wording.core(text))
    if not found or wording.says(_ASIDE, text):
        return None
    if wording.says(_THIS_TALK, found["what"]) and not wording.says(_STORAGE, text):
        return None
    what, told = found["what"], _TOLD.match(found["what"] + " ")
    if told and what[told.end() :]:
        what = what[told.end() :]
        # "Forget what I said about caching" takes back a remark. It asks for no erasure.
        if re.search(r"^(?:everything|anything|all)|told you|^that i ", told[0], re.IGNORECASE):
            return Claim(forget=what)
    mine = re.match(r"(?:my|i|i'm|i've|where i|who i) ", what, re.IGNORECASE)
    is_said_so = wording.says(_STORAGE, text) or wording.says(_AN_ENTRY, what)
    if found["forget"] and not mine and not is_said_so:
        return None
    unsure = found["unsure"] is not None or found["unkept"] is not None or bool(found["forget"])
    return Claim(forget=what, tentative=unsure and not is_said_so)
