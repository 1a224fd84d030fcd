"""Shows what forgetting would erase, asks, and erases."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from carryforward.cli.authority import require_person
from carryforward.cli.output import confirm, interactive, say, warn
from carryforward.cli.views import paragraph
from carryforward.records.errors import CarryError
from carryforward.text import count, shorten

if TYPE_CHECKING:
    from carryforward.pipeline.forget.forgetting import Plan
    from carryforward.pipeline.workspace import Workspace

_MOST_LISTED = 12
_ELSEWHERE = "carry cannot reach backups, exports, commits, or what was sent to a model's provider."


def show(plan: "Plan") -> None:
    _listing("These words, wherever they stand", plan.phrases)
    _listing(count(len(plan.entries), "entry", "entries"), [f"{entry.id}  {entry.text}" for entry in plan.entries])
    _listing(f"{count(len(plan.sessions), 'transcript')}, whole", plan.sessions)
    _listing(f"Lines of {count(len(plan.transcripts), 'transcript')}", plan.transcripts)
    if plan.records:
        say((f"Words in {count(plan.records, 'record')} of the journal", "bold"))
    say(f"In {count(len(plan.projects), 'project')}: {', '.join(plan.projects)}")


def confirm_and_erase(space: "Workspace", plan: "Plan", *, yes: bool) -> bool:
    from carryforward.pipeline.forget import forgetting

    require_person("erase")
    if space.link.exists():
        from carryforward.cli.syncing import reach_of_forgetting

        warn((reach_of_forgetting(space), "yellow"))
    if not yes and not interactive():
        raise CarryError("Nothing was erased. To go ahead, run the command again with --yes.")
    if not yes and not confirm("Erase all of this? It cannot be undone.", default=False):
        return False
    forgetting.erase(space, plan)
    return True


def report(plan: "Plan") -> None:
    say(("Erased.", "green"), " It stays out, even if a transcript that holds it is read again.")
    if plan.out_of_reach:
        say("These logs and files are not carry's to change. They still have it, unless they are gone:")
        for path in plan.out_of_reach:
            say(f"  {path}")
    paragraph(_ELSEWHERE, "dim")


def _listing(title: str, lines: Sequence[str]) -> None:
    if lines:
        say((f"{title}:", "bold"))
    for line in lines[:_MOST_LISTED]:
        paragraph(shorten(line, 200), first="  ")
    if lines[_MOST_LISTED:]:
        say((f"  ... and {len(lines) - _MOST_LISTED:,} more; --json lists all.", "dim"))
