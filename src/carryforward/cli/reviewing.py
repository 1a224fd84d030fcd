"""How proposals and the log look in a terminal, and the questions that settle what waits for review."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING

from carryforward.cli import editor, erasing
from carryforward.cli.output import ask, confirm, say, warn
from carryforward.cli.views import paragraph
from carryforward.entries.entry import Entry
from carryforward.entries.requests import Request

if TYPE_CHECKING:
    from carryforward.project.workspace import Workspace
    from carryforward.review.approval import Proposal
    from carryforward.review.conflicts import Conflict
    from carryforward.review.undo_log import Logged

_COLOURS = {"+": "green", "-": "red", "@": "dim"}


def proposal(shown: "Proposal") -> None:
    say((shown.id, "cyan"), "  ", (shown.title, "bold"))
    paragraph(f"By {shown.author}, {shown.time:%Y-%m-%d %H:%M} UTC. It waits because {shown.reason}.", "dim", "  ")
    if shown.because:
        paragraph(f"Its author says: {shown.because}", "", "  ")
    if span := shown.prompted_by:
        paragraph(f"Prompted by {span.ref}: {span.quote}", "", "  ")
    if shown.warning:
        paragraph(f"Careful: {shown.warning}.", "yellow", "  ")
    diff(shown.diff)
    say()


def diff(text: str) -> None:
    for line in text.splitlines():
        say((f"    {line}", _COLOURS.get(line[:1], "")))


def log_line(change: "Logged") -> None:
    state = "" if change.state == "done" else f" [{change.state}]"
    say((change.id, "cyan"), (f"  {change.time:%Y-%m-%d %H:%M}  {change.author}  ", "dim"), change.title, state)
    for words in change.was:
        paragraph(f'was: "{words}"', "dim", " " * 10)


def stays_here(space: "Workspace") -> None:
    """After a change that has no receipt to say so."""
    from carryforward.recall import reach

    if reach.only_reads(space):
        warn(reach.ONLY_READS)


def go_through(space: "Workspace", waiting: "list[Proposal]") -> bool:
    """False where the person quit."""
    from carryforward.review import approval

    for name in [one.id for one in waiting]:
        # Asked for anew, since the answer to one may have changed the next one's diff.
        if not (shown := next((one for one in approval.proposals(space) if one.id == name), None)):
            continue
        proposal(shown)
        question = f"[a]pprove, {'[e]dit, ' * bool(shown.text)}[r]eject, [s]kip or [q]uit?"
        answer = ask(question, "aersq" if shown.text else "arsq", "s")
        if answer in ("q", None):
            return False
        if answer == "e":
            edit(space, shown, asking=True)
        elif answer != "s":
            (approval.approve if answer == "a" else approval.reject)(space, [name])
    return True


def edit(space: "Workspace", shown: "Proposal", *, asking: bool) -> None:
    """Approves the person's version of it, unless they give up on one that the gate refuses."""
    from carryforward.decoding import decode
    from carryforward.errors import InvalidError
    from carryforward.review import approval

    with tempfile.TemporaryDirectory(dir=space.home) as folder:
        path = Path(folder, "proposal.md")
        path.write_text(shown.text, encoding="utf-8")
        while True:
            editor.edit(path)
            try:
                approval.edit(space, shown.id, decode(path.read_bytes()))
            except InvalidError as error:
                if not asking:
                    raise
                warn(str(error))
                if not confirm("Edit it again?", default=True):
                    return
            else:
                return


def settle_conflict(space: "Workspace", conflict: "Conflict", *, asking: bool) -> None:
    from carryforward.review import conflicts

    new = conflict.challenger
    say((f"Conflict over {new.key}" if new.key else "Conflict", "yellow"))
    for held in conflict.held:
        _side("held ", held)
    _side("later", new)
    if not asking:
        paragraph(
            f"`carry restore {new.id}` takes the later one; `carry archive {new.id}` drops it; "
            f"`carry review --keep-both {new.id}` keeps both.",
            "dim",
            "  ",
        )
        return say()
    answer = ask("Keep the [h]eld one, take the [l]ater one, keep [b]oth, or [s]kip?", "hlbs", "s")
    if choice := next((one for one in conflicts.Choice if one[0] == answer), None):
        conflicts.settle(space, new.id, choice)
    return None


def settle_doubt(space: "Workspace", entry: Entry, *, asking: bool) -> None:
    from carryforward.edits import writing

    say(("Left out, since you may have taken it back", "yellow"))
    _side("held ", entry)
    paragraph(f"`carry show {entry.doubted_by}` has your later words.", "dim", "  ")
    if not asking:
        paragraph(f"`carry restore {entry.id}` says that it holds; `carry archive {entry.id}` ends it.", "dim", "  ")
        return say()
    answer = ask("Does it still hold: [y]es, [n]o, or [s]kip?", "yns", "s")
    if answer != "s":
        (writing.restore if answer == "y" else writing.retire)(space, entry.id)
    return None


def settle_request(space: "Workspace", request: Request, *, asking: bool) -> None:
    from carryforward.forget import forgetting

    say(("A request to forget", "yellow"), f", in {request.span.ref}. Its words are withheld until you settle it.")
    if not asking:
        say((f"  `carry forget {request.id}` erases them; `carry review` in a terminal can keep them.\n", "dim"))
        return
    plan = forgetting.of_requests(space, [request])
    erasing.show(plan)
    answer = ask("[e]rase all of this for good, [k]eep it, or [s]kip?", "eks", "s")
    if answer == "e" and erasing.confirm_and_erase(space, plan, yes=True):
        erasing.report(space, plan)
    elif answer == "k":
        forgetting.decline(space, request)


def _side(label: str, entry: Entry) -> None:
    paragraph(entry.text, first=f"  {label}  {entry.id}  ")
    paragraph(f"{entry.said_by}, {entry.provenance[0].ref}", "dim", " " * 9)
