"""What `carry ingest` and `carry init` say while a model reads, and what they and `carry brief` say without one."""

from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import output
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.distill.model.model_pass import PassReport
    from carryforward.distill.model.queue import Estimate
    from carryforward.project.workspace import Workspace

LlmOption = Annotated[bool, typer.Option("--llm", help="Also have the configured model read the new sessions.")]


def review(space: "Workspace", force: bool = False, *, agreed: bool = False) -> "PassReport | None":
    """Runs the model's pass, if it is on or forced, and tells of it on standard error."""
    from carryforward.cli.progress import progress_bar
    from carryforward.distill.model.model_pass import review_if_enabled
    from carryforward.distill.providers.settings import settings_of

    settings = settings_of(space.home)
    if settings.review and settings.is_relayed:
        return _leave_to_the_plugin(space)
    with progress_bar("The model is reading", "The model is reading") as progress:
        report = review_if_enabled(
            space, force, lambda estimate: agreed or _approve(space, estimate), progress=progress
        )
    if report is None:
        return None
    if report.sessions or report.findings:
        refused = f" ({report.refused:,} more refused)" if report.refused else ""
        output.warn(
            f"The model read {count(report.sessions, 'session')}: {count(report.findings, 'finding')}{refused}."
        )
    if spent := report.input_tokens + report.output_tokens:
        output.warn((f"{count(report.calls, 'call')}, {spent:,} tokens.", "dim"))
    if report.failure:
        output.warn((report.failure, "dim" if report.capped else "yellow"))
    if report.capped and settings.review:
        _leave_to_a_worker(space, report)
    elif report.waiting:
        output.warn(f"The rules' result stands for {count(report.waiting, 'session')}; `carry ingest --llm` goes on.")
    elif force and not report.calls and not report.failure:
        output.warn("The model has already read every session.")
    return report


def say_what_one_would_add(space: "Workspace") -> None:
    from carryforward.cli import views
    from carryforward.distill.providers.settings import settings_of

    if not settings_of(space.home).review:
        from carryforward.upkeep import model_status

        if outlook := model_status.of(space).outlook:
            output.say()
            views.paragraph(outlook, "dim")


def _leave_to_the_plugin(space: "Workspace") -> "PassReport":
    from carryforward.distill.model.model_pass import PassReport
    from carryforward.distill.model.queue import Queue

    if waiting := len(Queue(space).unread()):
        output.warn(
            f"The model will read {count(waiting, 'session')}, starting with your next Claude Code session here."
        )
    return PassReport(waiting=waiting)


def _leave_to_a_worker(space: "Workspace", report: "PassReport") -> None:
    from carryforward.background import reading
    from carryforward.hook.jobs import Queue

    reading.go_on(space.home, space.project.id, report)
    Queue(str(space.home)).start_worker()
    output.warn(f"The rest follows in the background, within the daily cap: {count(report.waiting, 'session')}.")


def _approve(space: "Workspace", estimate: "Estimate") -> bool:
    """Only one who has not said yes for good is asked, and only in a terminal: with none, `--llm` is their yes."""
    from carryforward.distill import providers
    from carryforward.distill.providers.settings import settings_of

    if model := providers.configured(space.home):
        terms = model.terms()
        output.warn(f"Model: {terms.model}. Paid by: ", (terms.account, "bold"), ".")
        for note in terms.notes:
            output.warn(note)
    of_all = f" of {estimate.waiting:,}" if estimate.sessions < estimate.waiting else ""
    work = f"read {count(estimate.sessions, 'session')}{of_all}" if estimate.waiting else "rank its findings"
    output.warn(
        f"The model will {work}: about {estimate.tokens:,} tokens "
        f"in {count(estimate.calls, 'call')}, under a cap of {estimate.cap:,}."
    )
    return bool(settings_of(space.home).review) or not output.interactive() or output.confirm("Go on?", default=True)
