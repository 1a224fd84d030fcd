"""One short line for each past task, which a prompt that is much like it can be pointed to."""

from msgspec import Struct

from carryforward.claims.classifying import is_standing_order
from carryforward.entries.entry import Ref
from carryforward.entries.history import History
from carryforward.episodes.splitting import could_set_a_task
from carryforward.recall.truth import Truth
from carryforward.text import shorten, squash

_LENGTH = 160
MOST = 1000  # they are written anew after each turn; a note still reaches older tasks


class Pointer(Struct, frozen=True):
    task: str  # the start of the prompt that set it
    ref: str
    session_id: str  # the agent's own


def pointers(history: History, truth: Truth) -> list[Pointer]:
    """Oldest first. Of prompts in the same words, the latest."""
    found: dict[str, Pointer] = {}
    for session, turn in reversed([(digest.session_id, turn) for digest in history.sessions for turn in digest.turns]):
        words, ref = turn.span.quote, Ref.parse(turn.span.ref)
        is_a_task = could_set_a_task(words) and (bool(turn.changed) or not is_standing_order(words))
        fit = squash(words) not in found and is_a_task and not truth.withheld(words)
        if ref and fit and not truth.replaced_in(ref, words, turn.span.time):
            found[squash(words)] = Pointer(shorten(words, _LENGTH), turn.span.ref, session)
            if len(found) == MOST:
                break
    return [*reversed(found.values())]
