"""Whether a line holds today and here, and whether one trigger fits a prompt."""

from __future__ import annotations

import re
import time

from carryforward.hook.globs import matches
from carryforward.hook.words import keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.place import Place
    from carryforward.hook.shapes import Line

BRANCH = "branch:"
_AROUND_A_PATH = "\"'`@()[]<>,;:!?"
_AROUND_A_WORD = "\"'`,;"


def is_glob(trigger: str) -> bool:
    return "*" in trigger or trigger.endswith("/")


def is_a_word(piece: str) -> bool:
    """Whether its keys are all that there is to it."""
    return piece.strip(_AROUND_A_WORD).replace("'", "").isalpha() and bool(keys(piece))


class Situation:
    """The moment at which lines are served. A session's start has no prompt."""

    def __init__(self, place: Place, prompt: str = "") -> None:
        self.place, self.prompt = place, prompt
        self.keys = set(keys(prompt))

    def allows(self, line: Line) -> bool:
        today = time.strftime("%Y-%m-%d", time.gmtime())
        return not (
            line.get("retired")
            or line.get("until", today) < today
            or any(self.place.lacks(branch) for branch in line.get("while_branches", ()))
            or ("only_on" in line and not any(map(self.fits, line["only_on"])))
            or any(map(self.fits, line.get("never", ())))
        )

    def fits(self, trigger: str) -> bool:
        """A branch, a path that is named or worked in, or words that are all in the prompt."""
        if trigger.startswith(BRANCH):
            return matches(self.place.branch, trigger.removeprefix(BRANCH))
        if is_glob(trigger):
            named = [
                word.lstrip(_AROUND_A_PATH).rstrip(f"{_AROUND_A_PATH}.")
                for word in self.prompt.split()
                if "/" in word or "." in word
            ]
            glob = trigger + "*" * trigger.endswith("/")
            return any(matches(path, glob) or matches(path, f"*/{glob}") for path in [f"{self.place.inside}/", *named])
        return bool(trigger.strip()) and all(map(self._has, trigger.split()))

    def _has(self, piece: str) -> bool:
        """A word in any of its forms. A number, a path or a name with signs in it, as it is written."""
        if is_a_word(piece):
            return self.keys.issuperset(keys(piece))
        if piece.isalpha() and len(piece) == 1 and piece.isascii() and piece.islower():  # "a"
            return True
        written = re.escape(piece.strip(_AROUND_A_WORD) or piece)
        written = "(?<![a-z0-9])" * piece[0].isalnum() + written + "(?![a-z0-9+#])"
        return bool(re.search(written, f"{self.prompt} {self.place.inside if '/' in piece else ''}", re.IGNORECASE))
