"""How loud each event was. Loudness says where the friction is, not what is worth carrying."""

import re
from collections.abc import Sequence

from msgspec import Struct

from carryforward.records.session import Act, Edit, Event, Speaker
from carryforward.text.likeness import share
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import terms

# The person is putting the agent right.
LOUD = 2.0  # a salience: the person is told why such words are not carried
CORRECTION = Phrases(
    """^no, ^nope, ^wrong, ^wait, ^stop, ^dont, ^do not, ^not, ^actually, thats not, that is not, thats wrong,
    is wrong, not what i, i said, i told you, i asked, i meant, i didnt ask, you didnt, you forgot, you missed,
    you broke, you keep, why did you, why are you, instead, revert, undo, still not, still doesnt, still broken,
    still fail*, not working, doesnt work, didnt work, should not, shouldnt, stop *ing,
    違います, 違う, ではなく, じゃなく, 戻して, やめて, しないで, 間違,
    不对, 不對, 不是, 不要, 错了, 錯了, 改回, 还是不, 還是不"""
)
# A whole turn that only lets the agent go on.
ACKNOWLEDGEMENT = Phrases(
    """ok, okay, k, yes, yep, yeah, yup, y, sure, thanks, thank you, great, good, nice, perfect, cool, lgtm, continue,
    go on, go ahead, proceed, do it, please, sounds, looks,
    はい, ありがとう, お願いします, 続けて, 好的, 好, 可以, 继续, 繼續, 谢谢, 謝謝"""
)
_UNDO_COMMAND = re.compile(r"git (?<!\wgit )(?:revert|restore (?!--staged)|reset --hard|checkout (?:\S+ )?-- )")
_SHOUTING = re.compile(r"!!|！！|\?\?|\b(?:[A-Z]{2,20} ){2}[A-Z]{2,20}\b|\b(?:NOT|NEVER|ALWAYS|STOP|NO)\b")
_LETTER = re.compile(r"\w")
_OPENING = 400  # characters: further down a long turn is mostly pasted
_SAME_POINT = 0.3  # share of terms in common


class Salience(Struct, frozen=True):
    value: float
    reasons: tuple[str, ...]


_AGENTS, _SILENT = Salience(0.5, ("the agent's words",)), Salience(0, ())


def is_acknowledgement(text: str) -> bool:
    return len(text) < 80 and not _LETTER.search(ACKNOWLEDGEMENT.sub("", folded(text)))


def score(events: Sequence[Event]) -> list[Salience]:
    """One score from 0 to 5 for each event."""
    reverted = _turns_around_reverts(events)
    corrections: list[set[str]] = []
    scores = []
    interrupted = False
    for number, event in enumerate(events):
        if event.speaker is not Speaker.PERSON:
            scores.append(_AGENTS if event.speaker is Speaker.AGENT and event.text else _SILENT)
            continue
        if event.act is Act.INTERRUPT:
            signs, interrupted = [(1.5, "an interruption")], True
        else:
            signs = _signs(event, corrections)
            signs += [(1.0, "said on interrupting the agent")] * interrupted
            signs += [(1.5, "an edit was made and then reverted")] * (number in reverted)
            interrupted = False
        reasons = tuple(reason for _, reason in sorted(signs, key=lambda sign: -sign[0]))
        scores.append(Salience(min(5.0, sum(weight for weight, _ in signs)), reasons))
    return scores


def _signs(event: Event, corrections: list[set[str]]) -> list[tuple[float, str]]:
    opening = event.text[:_OPENING]
    if event.act is Act.REJECT:
        signs = [(2.5, "a rejected tool call")]
    elif CORRECTION.search(folded(opening)) and event.act is Act.SAY:
        signs = [(2.0, "a correction")]
    elif is_acknowledgement(opening):
        return [(0.2, "an acknowledgement")]
    else:
        signs = [(1.0, "the person's words")]
    if signs[0][0] > 1:
        about = set(terms(opening))
        repeats = sum(max(share(about, other), share(other, about)) > _SAME_POINT for other in corrections)
        corrections.append(about)
        signs += [(min(2.0, 0.5 + 0.5 * repeats), "the same correction was made before")] * bool(repeats)
    return signs + [(0.5, "emphasis")] * bool(_SHOUTING.search(opening))


def _turns_around_reverts(events: Sequence[Event]) -> set[int]:
    """The person's turns after which the agent undid an edit of its own."""
    made: set[Edit] = set()
    found: set[int] = set()
    turn = -1
    for number, event in enumerate(events):
        if event.speaker is Speaker.PERSON and event.act is not Act.INTERRUPT:
            turn = number
        elif event.call and not event.call.failed:
            undone = event.call.edits and any(Edit(edit.file, edit.new, edit.old) in made for edit in event.call.edits)
            if undone or (made and event.call.shell and _UNDO_COMMAND.search(event.call.command)):
                found.add(turn)
            made.update(event.call.edits)
    return found
