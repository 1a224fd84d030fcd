"""The check of `carry doctor` on a connected project. It asks the server nothing."""

from collections.abc import Iterator

from carryforward.laptop import link as links
from carryforward.laptop.exchange import unsent
from carryforward.pipeline.upkeep.doctor import Finding
from carryforward.pipeline.workspace import Workspace
from carryforward.text import count


def team(space: Workspace) -> Iterator[Finding]:
    if link := links.load(space):
        reached = f"last reached {link.reached.astimezone():%Y-%m-%d %H:%M}" if link.reached else "never reached"
        detail = f"{link.url}, {reached}, {count(unsent(space), 'item')} queued. {link.error}"
        yield Finding("team", not link.error, detail, "Run `carry sync` once that is mended." * bool(link.error))
        for line in link.refused:
            yield Finding("team", False, f"refused {line}", "Mend that, and `carry connect URL` offers it again.")
