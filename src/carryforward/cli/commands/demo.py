"""`carry demo`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from carryforward.cli import views
from carryforward.cli.options import JsonOption
from carryforward.cli.output import say, say_json
from carryforward.text import count

EXAMPLE = Path(__file__).parents[1] / "example"


def command(as_json: JsonOption = False) -> None:
    """Show the brief of an example history. Nothing of yours is read or changed."""
    from carryforward.capture.ingest import ingest
    from carryforward.entries.paths import INDEX
    from carryforward.opening import open_project
    from carryforward.recall import briefing
    from carryforward.recall.explain import explain

    with _throwaway_home() as home, closing(open_project("bookings", home)) as space:
        report = ingest(space, [EXAMPLE])
        brief = briefing.opening(space, space.entries())
        if as_json:
            say_json({"text": brief.text, "items": brief.items, "handover": brief.handover})
            return
        views.paragraph(
            f"An example: {count(report.added, 'session')} on a room-booking service, from Claude Code, Codex and "
            "Cursor. The loudest argument in them was about a variable's name. The next session is told this."
        )
        say()
        views.page((space.tree / INDEX).read_text(encoding="utf-8"))
        for entry in brief.items[:1]:
            say((f"\n$ carry why {entry.id}", "bold"))
            views.explanation(explain(space, entry.id))
    say("\nNothing was kept. For your own brief, run ", ("carry init", "cyan"), " in a repository.")


@contextmanager
def _throwaway_home() -> Iterator[str]:
    """Without the person's settings too, which could name a model or a database."""
    settings = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("CARRY_")}
    try:
        with tempfile.TemporaryDirectory(prefix="carry-demo-") as home:
            yield home
    finally:
        os.environ.update(settings)
