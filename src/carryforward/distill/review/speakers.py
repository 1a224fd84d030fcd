"""Who stands behind a sentence, told from the transcript alone."""

import re
from collections.abc import Sequence

from carryforward.distill import pasted
from carryforward.distill.cues import folded, phrases
from carryforward.distill.salience import is_acknowledgement
from carryforward.distill.sentences import Sentence
from carryforward.terms import terms

_LONGEST_TYPED = 1200  # characters; a longer turn that is laid out as a document is one
_YES = phrases(
    """yes, yep, yeah, yup, ^ya, ^y, ^sure, agree*, approved, correct, exactly, lgtm, makes sense, sounds good,
    sounds great, sounds right, looks good, good idea, youre right, you are right, go ahead, go for it, go with,
    proceed, do it, do that, do this, do both, do all, please do, i like, recommend*, your suggestion*, first one,
    second one, third one, the latter, the former, ^si, sí, vale, dale, oui, ^ja, ^sim, да, はい, お願い,
    それで, 進めて, いいです, 了解, ^好, 可以, 同意, ^对, ^對, 採用, 采用, ^네, 좋"""
)
# These accept only what they go on to name: "ok, now fix the footer" accepts nothing about the database.
_GO_ON = phrases("ok, okay, fine, good, great, perfect, lets, let us, i prefer, implement*, apply, fix, add, して, 修")
_REFUSAL = phrases(
    """^no, ^nope, ^nah, ^not, ^never, ^dont, ^do not, ^stop, ^wait, ^why, lets not, not ok*, not good, not sure,
    not correct, not fine, disagree, dont agree, dont like, dont do, dont go, いいえ, 違, やめ, しないで, 不要,
    不好, 不对, 不對, 不可以, 不同意"""
)
# "2" or "B." at the start of a reply, or "option 2" anywhere in it.
_CHOICE = re.compile(r"(?:^\W{0,2}|(?:option|approach|案) ?)(\d(?![0-9a-z])|[a-e](?=$|[.,):]))|option ([a-e])\b")
# A line of the agent's that begins an option.
_OPTION = re.compile(r"^[\W_]{0,8}(?:(?:option|approach|方?案) ?([\da-e])\b|([\da-e])[.):])", re.MULTILINE)


def accepts(words: str, proposal: str, message: str) -> bool:
    """Whether the person's words agree to this sentence of the agent's message."""
    text = folded(words).strip()
    if _REFUSAL.search(text) or text.endswith(("?", "？")):
        return False
    if chosen := {number or letter for number, letter in _CHOICE.findall(text)}:
        before = message[: message.find(proposal) + len(proposal)]
        options = [named or bare for named, bare in _OPTION.findall(before.casefold())]
        return not options or options[-1] in chosen or any(f"option {one}" in folded(proposal) for one in chosen)
    if _YES.search(text) or is_acknowledgement(text):
        return True
    return bool(_GO_ON.search(text) and set(terms(text)) & set(terms(proposal)))


def pasted_rows(parts: Sequence[Sentence]) -> set[int]:
    """The lines of a person's turn that they did not type."""
    rows = {part.row for part in parts} - {part.row for part in pasted.typed(parts, agent_said="")}
    laid_out = [part.row for part in parts if part.heading or part.text.startswith("**")]
    if len(laid_out) > 1 and sum(len(part.text) for part in parts) > _LONGEST_TYPED:
        # People type before a paste, and sometimes one plain line after it.
        last = parts[-1]
        end = last.row if last.item or last.indented or last.row == laid_out[-1] else last.row - 1
        rows.update(range(laid_out[0], end + 1))
    return rows
