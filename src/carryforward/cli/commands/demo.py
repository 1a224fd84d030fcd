"""`carry demo`."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from carryforward.cli import views
from carryforward.cli.options import JsonOption
from carryforward.cli.output import say, say_json
from carryforward.distill.providers.model import Reply, Schema
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.entries.entry import Entry
    from carryforward.project.workspace import Workspace

EXAMPLE = Path(__file__).parents[1] / "example"
# What Claude answered to the real prompt for EXAMPLE. It cites turns by number, so record it again if they change.
ANSWER = EXAMPLE.with_name("example_answer.json")
_NEXT_MORNING = datetime(2026, 3, 17, 9, tzinfo=UTC)
_FORBIDDEN = "make reset-db seed"


class RecordedModel:
    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        return Reply(ANSWER.read_text(encoding="utf-8"), input_tokens=0, output_tokens=0)


def command(as_json: JsonOption = False) -> None:
    """Show what a session gets from an example history. Nothing of yours is read or changed."""
    from carryforward.capture.ingest import ingest
    from carryforward.distill.model.model_pass import Run
    from carryforward.distill.providers.settings import ModelSettings
    from carryforward.entries.paths import INDEX
    from carryforward.opening import open_project
    from carryforward.recall import briefing
    from carryforward.recall.explain import explain

    with _throwaway_home() as home, closing(open_project("bookings", home)) as opened:
        space = replace(opened, now=lambda: _NEXT_MORNING)
        report = ingest(space, [EXAMPLE])
        Run(space, ModelSettings(), RecordedModel()).run(approve=lambda _: True)
        brief = briefing.opening(space, space.entries())
        if as_json:
            say_json({"text": brief.text, "items": brief.items, "handover": brief.handover, "recorded": True})
            return
        views.paragraph(
            f"An example: {count(report.added, 'made-up session')} on a room-booking service, from Claude Code, Codex "
            "and Cursor. No model is called here. A model's answer was recorded, and is checked against the "
            "transcripts as a live one is."
        )
        _heading("The next morning, a session in any agent opens with this:")
        _injected(brief.text)
        _heading("The loudest turns were about other things, and no agent is given them:")
        views.page((space.tree / INDEX).read_text(encoding="utf-8").partition("# Do not carry\n\n")[2])
        for entry in brief.items[:1]:
            _heading(f"Each line has its reasons and your own words. `carry why {entry.id}` says:")
            views.explanation(explain(space, entry.id))
        for entry in (entry for entry in brief.items if entry.proposed_guard):
            _heading(f"After `carry guard {entry.id}`, an agent that tries `{_FORBIDDEN}` is stopped:")
            _injected(_stop(space, entry))
    say("\nNothing was kept. For your own brief, run ", ("carry init", "cyan"), " in a repository.")


def _stop(space: "Workspace", entry: "Entry") -> str:
    """Turns on the guard that the model proposed, and asks the hook's own code about the call."""
    from carryforward.edits import guarding
    from carryforward.hook import disk
    from carryforward.hook.acting import ToolCall
    from carryforward.hook.actions import Action
    from carryforward.hook.place import Place
    from carryforward.hook.table import Table

    guarding.turn_on(space, entry.id, edits=(), runs=())
    home, table = str(space.home), Table.open(str(space.cache / disk.TABLE))
    if not table:
        return ""
    call = ToolCall("claude", "demo", "", home, Place(home), table)
    return call.stop(Action("Bash", {"command": _FORBIDDEN}), is_logged=False)


def _heading(words: str) -> None:
    say()
    views.paragraph(words, "bold")
    say()


def _injected(text: str) -> None:
    """Word for word, and wrapped to the terminal."""
    for line in text.splitlines():
        if not line:
            say()
        elif line.startswith("- "):
            views.paragraph(line.removeprefix("- "), first="  - ")
        else:
            views.paragraph(line, "cyan" if line.startswith("#") else "dim", first="  ")


@contextmanager
def _throwaway_home() -> Iterator[str]:
    """Without the person's settings too, which could name a model or a database."""
    settings = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("CARRY_")}
    try:
        with tempfile.TemporaryDirectory(prefix="carry-demo-") as home:
            yield home
    finally:
        os.environ.update(settings)
