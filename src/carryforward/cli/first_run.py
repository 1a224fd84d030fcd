"""The steps of `carry init`, in order."""

from msgspec.structs import replace

from carryforward.agents import WITH_HOOKS
from carryforward.cli import authority, intake, model_pass, plans, question, views
from carryforward.cli.output import ask, confirm, interactive, say
from carryforward.consolidating import consolidate
from carryforward.distill.providers.settings import settings_of
from carryforward.entries.entry import PERSON, Entry
from carryforward.entries.paths import INDEX
from carryforward.entries.steps import Keep
from carryforward.project import write_log
from carryforward.project.workspace import Workspace
from carryforward.recall import briefing, offered
from carryforward.store.rows import IngestReport
from carryforward.text import count
from carryforward.upkeep import installing

# Enter records nothing: a line that is kept holds its place against everything that is said later.
_KEYS = "Enter = fine, d = drop, k = keep always, q = stop"


def run(space: Workspace, *, ask_again: bool) -> None:
    read_history(space)
    offer_model(space, again=ask_again)
    show_brief(space)
    keep_or_drop(space)
    offer_hooks(space)


def read_history(space: Workspace) -> None:
    say("Project ", (space.project.name, "bold"))
    if (report := intake.take_in(space)) != IngestReport():
        intake.tell(space, report)
    else:
        intake.tell_of_memories(space)
        say("No agent on this machine has a session in this folder.")
        say("`carry ingest PATH` reads transcripts from elsewhere, and `carry demo` shows an example.")


def show_brief(space: Workspace) -> None:
    if space.entries() or offered.at_checkout(space):
        say()
        views.page((space.tree / INDEX).read_text(encoding="utf-8"))
        say("\n`carry why WORDS` explains a line, and `carry show REF` opens the conversation behind it.")
    # If a person was there and gave no answer, there was no model to offer, and running this again would not help.
    if settings_of(space.home).review is not None or not authority.person_is_there():
        model_pass.say_what_one_would_add(space)


def offer_model(space: Workspace, *, again: bool = False) -> None:
    model_pass.review(space, agreed=question.ask(space.home, space, again=again))


def keep_or_drop(space: Workspace) -> None:
    """A line that is dropped makes room for another, which is then offered too."""
    entries = space.entries()
    seen = {entry.id for entry in entries if entry.kept is not None}

    def waiting() -> list[Entry]:
        return [entry for entry in briefing.brief(space, entries).items if entry.id not in seen]

    if not interactive() or not waiting():
        return
    if not confirm(f"\nGo through the brief's {count(len(waiting()), 'line')}, to keep or drop each?", default=True):
        return
    say((_KEYS, "dim"))
    verdicts: list[Keep] = []
    try:
        while left := waiting():
            entry = left[0]
            seen.add(entry.id)
            say((f"\n{entry.kind}, {len(left)} left", "dim"))
            views.paragraph(entry.text)
            answer = ask("[Enter/d/k/q]", "dkq", "")
            if answer in (None, "q"):
                break
            if answer:
                verdicts.append(Keep(target=entry.id, keep=answer == "k"))
                entries[entries.index(entry)] = replace(entry, kept=answer == "k")  # to show what takes its place
    finally:
        if verdicts:
            space.record(*(write_log.new(space, [step], PERSON) for step in verdicts))
            consolidate(space)
    kept = sum(bool(verdict.keep) for verdict in verdicts)
    say(f"\nKept {kept}, dropped {len(verdicts) - kept}. `carry brief` prints the brief as it now stands.")


def offer_hooks(space: Workspace) -> None:
    """It changes nothing unless the person says so."""
    if not (names := [name for name in installing.present() if not installing.installed(name)]):
        return
    titles = ", ".join(WITH_HOOKS[name].TITLE for name in names)
    if interactive() and confirm(f"\nOpen each session of {titles} with its brief?", default=True):
        plans.install(space.home, names)
    else:
        say(f"\n`carry install` opens each session of {titles} with its brief, and captures it when it ends.")
