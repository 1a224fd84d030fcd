"""The check of `carry doctor` on a connected project. It asks the server nothing."""

from collections.abc import Iterator

from carryforward.project.workspace import Workspace
from carryforward.team import link as links
from carryforward.team.exchange import unsent
from carryforward.text import count
from carryforward.upkeep.doctor import Check


def team(space: Workspace) -> Iterator[Check]:
    if link := links.load(space):
        reached = f"last reached {link.reached.astimezone():%Y-%m-%d %H:%M}" if link.reached else "never reached"
        detail = f"{link.url}, {reached}, {count(unsent(space), 'item')} queued. {link.error}"
        yield Check("team", not link.error, detail, "Run `carry sync` once that is mended." * bool(link.error))
        for line in link.refused:
            yield Check("team", False, f"refused {line}", "Mend that, and `carry connect URL` offers it again.")
