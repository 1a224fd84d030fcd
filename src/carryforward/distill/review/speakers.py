"""Who stands behind a sentence, told from the transcript alone."""

import re
from collections.abc import Sequence

from carryforward.distill.cues import folded, phrases
from carryforward.distill.sentences import Sentence

_LONGEST_TYPED = 1200  # characters; a longer turn that is laid out as a document is one
_ASSENT = phrases(
    """yes, yep, yeah, yup, ya, ^y, ok, okay, sure, agree*, approve*, accept*, confirm*, correct, exactly, fine, good,
    great, perfect, nice, lgtm, makes sense, sounds, youre right, you are right, go, proceed, continue, do it, do that,
    do this, do both, do all, lets, let us, please do, i like, i prefer, implement*, apply, fix, add, option, approach,
    first one, second one, third one, the first, the second, the latter, the former, both, recommend*, suggest*,
    si, sí, vale, dale, oui, ja, sim, да, はい, お願い, それで, 進めて, いいです, 了解, して, 好, 可以, 同意, 对,
    對, 方案, 採用, 采用, 네, 좋"""
)
_REFUSAL = phrases(
    """^no, ^nope, ^nah, ^not, ^never, ^dont, ^do not, ^stop, ^wait, ^why, lets not, not ok*, not good, not sure,
    not correct, not fine, disagree, dont agree, dont like, dont do, dont go, いいえ, 違, やめ, しないで, 不要,
    不好, 不对, 不對, 不可以, 不同意"""
)
# "2", "B." or "1 and 3", at the start of a reply.
_CHOICE = re.compile(r"\W{0,2}(?:\d{1,2}(?!\w)|[a-e](?:$|[.,):]))")


def is_assent(words: str) -> bool:
    text = folded(words).strip()
    return bool(_ASSENT.search(text) or _CHOICE.match(text)) and not _REFUSAL.search(text)


def pasted_rows(parts: Sequence[Sentence]) -> set[int]:
    """The lines of a person's turn that they did not type."""
    rows = {part.row for part in parts if part.code or part.quoted}
    laid_out = [part.row for part in parts if part.heading or part.text.startswith("**")]
    if len(laid_out) > 1 and sum(len(part.text) for part in parts) > _LONGEST_TYPED:
        # People type before a paste, and sometimes one plain line after it.
        last = parts[-1]
        end = last.row if last.item or last.indented or last.row == laid_out[-1] else last.row - 1
        rows.update(range(laid_out[0], end + 1))
    return rows
