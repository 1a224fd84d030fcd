"""Shows what forgetting would erase, asks, and erases."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from carryforward.cli.authority import require_person
from carryforward.cli.output import confirm, interactive, say, warn
from carryforward.cli.views import paragraph
from carryforward.errors import CarryError
from carryforward.extras import shell_word
from carryforward.text import count, one_line, shorten

if TYPE_CHECKING:
    from carryforward.forget.survey import Plan
    from carryforward.project.workspace import Workspace

_MOST_LISTED = 12
_ELSEWHERE = "carry cannot reach backups, exports, commits, or what was sent to a model's provider."


def show(plan: "Plan") -> None:
    _listing("These words, wherever they stand", plan.phrases)
    _listing("These sentences, where they stand now", plan.sentences)
    for stays, title in ((False, "{}"), (True, "{}, kept with fewer sources or as history")):
        lines = [f"{entry.id}  {entry.text}" for entry in plan.entries if (entry.id in plan.staying) == stays]
        _listing(title.format(count(len(lines), "entry", "entries")), lines, most=len(lines))
    ending = (entry for entry in plan.entries if entry.guard and entry.id not in plan.staying)
    _listing("These guards end with their entries", [f"{entry.id}  {entry.guard}" for entry in ending])
    _listing(f"{count(len(plan.sessions), 'transcript')}, whole", plan.sessions)
    _listing(f"Lines of {count(len(plan.transcripts), 'transcript')}", plan.transcripts)
    if plan.records:
        say((f"Words in {count(plan.records, 'record')} of the journal", "bold"))
    say(f"In {count(len(plan.projects), 'project')}: {', '.join(plan.projects)}")


def confirm_and_erase(space: "Workspace", plan: "Plan", *, yes: bool) -> bool:
    from carryforward.forget import forgetting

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


def report(space: "Workspace", plan: "Plan") -> None:
    from carryforward.forget import leftovers

    if left := leftovers.search(space, plan):
        say(("The plan was carried out, but a search still finds the words.", "yellow"))
        _listing("They are in", left)
        words = " ".join(map(shell_word, [*plan.phrases, *plan.values][:1])) or "WORDS"
        say("To take them out of a project: ", (f"carry forget {one_line(words)} --project NAME", "cyan"))
    else:
        say(("Erased.", "green"), " It stays out, even if a transcript that holds it is read again.")
    if plan.out_of_reach:
        say("These logs and files are not carry's to change. They still have it, unless they are gone:")
        for path in plan.out_of_reach:
            say(f"  {path}")
    paragraph(_ELSEWHERE, "dim")


def _listing(title: str, lines: Sequence[str], most: int = _MOST_LISTED) -> None:
    if lines:
        say((f"{title}:", "bold"))
    for line in lines[:most]:
        paragraph(shorten(line, 200), first="  ")
    if lines[most:]:
        say((f"  ... and {len(lines) - most:,} more; --json lists all.", "dim"))
