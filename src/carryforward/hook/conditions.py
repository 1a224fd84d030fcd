"""Whether a line holds today and here, and whether one trigger fits a prompt."""

from __future__ import annotations

import time

from carryforward.hook.words import keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from carryforward.hook.place import Place
    from carryforward.hook.shapes import Line

BRANCH = "branch:"
_AROUND_A_PATH = "\"'`@()[]<>,;:!?"


def is_glob(trigger: str) -> bool:
    return "*" in trigger or trigger.endswith("/")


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
            return _matches(self.place.branch, trigger.removeprefix(BRANCH))
        if is_glob(trigger):
            named = [
                word.lstrip(_AROUND_A_PATH).rstrip(f"{_AROUND_A_PATH}.")
                for word in self.prompt.split()
                if "/" in word or "." in word
            ]
            glob = trigger + "*" * trigger.endswith("/")
            return any(
                _matches(path, glob) or _matches(path, f"*/{glob}") for path in [f"{self.place.inside}/", *named]
            )
        wanted = keys(trigger)
        return bool(wanted) and self.keys.issuperset(wanted)


def _matches(name: str, glob: str) -> bool:
    """`*` stands for anything, slashes included."""
    first, *middle = glob.replace("**/", "*").split("*")
    if not middle:
        return name == first
    last = middle.pop()
    at = len(first) if name.startswith(first) else -1
    for piece in middle:
        found = name.find(piece, at) if at >= 0 else -1
        at = found + len(piece) if found >= 0 else -1
    return at >= 0 and name[at:].endswith(last)
