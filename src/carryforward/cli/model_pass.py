"""What `carry ingest --llm` and `carry init` say and ask about the model."""

import shutil
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import output
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.pipeline.model_pass import Estimate, PassReport
    from carryforward.pipeline.workspace import Workspace

LlmOption = Annotated[bool, typer.Option("--llm", help="Also have the configured model read the new sessions.")]


def review(space: "Workspace", force: bool = False) -> "PassReport | None":
    """Runs the model's pass, if it is on or forced, and tells of it on standard error."""
    from carryforward.pipeline.model_pass import review_if_enabled

    report = review_if_enabled(space, force, _approve)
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
        output.warn((report.failure, "yellow"))
    if report.waiting:
        output.warn(f"The rules' result stands for {count(report.waiting, 'session')}; `carry ingest --llm` goes on.")
    elif force and not report.calls and not report.failure:
        output.warn("The model has already read every session.")
    return report


def ask_once(space: "Workspace") -> None:
    """Offers the model's pass, unless the settings already hold an answer or nobody is there to give one."""
    from carryforward.models.settings import Provider, settings_of
    from carryforward.pipeline.model_pass import save_choice

    settings = settings_of(space.home)
    chosen = settings.provider or (Provider.COMMAND if settings.command else None)
    found = [chosen] if chosen else [client for client in (Provider.CLAUDE, Provider.CODEX) if shutil.which(client)]
    if settings.review is not None or not found or not output.interactive():
        return
    output.say(
        "A model makes a better brief. It is sent the redacted dialogue of each new session, "
        "usually a few thousand tokens, on your own account."
    )
    provider = next((one for one in found if output.confirm(f"Use `{one}` for that?", default=False)), None)
    save_choice(space.home, provider)


def _approve(estimate: "Estimate") -> bool:
    of_all = f" of {estimate.waiting:,}" if estimate.sessions < estimate.waiting else ""
    output.warn(
        f"The model will read {count(estimate.sessions, 'session')}{of_all}: about {estimate.tokens:,} tokens "
        f"in {count(estimate.calls, 'call')}, under a cap of {estimate.cap:,}."
    )
    return not output.interactive() or output.confirm("Go on?", default=True)
