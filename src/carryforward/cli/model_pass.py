"""What `carry ingest --llm` and `carry init` say and ask about the model."""

import shutil
from typing import TYPE_CHECKING, Annotated

import typer

from carryforward.cli import output
from carryforward.distill.providers.model import ModelError, Service, Terms
from carryforward.text import count

if TYPE_CHECKING:
    from carryforward.distill.model.model_pass import PassReport
    from carryforward.distill.model.queue import Estimate
    from carryforward.distill.providers.settings import ModelSettings
    from carryforward.project.workspace import Workspace

LlmOption = Annotated[bool, typer.Option("--llm", help="Also have the configured model read the new sessions.")]


def review(space: "Workspace", force: bool = False, *, agreed: bool = False) -> "PassReport | None":
    """Runs the model's pass, if it is on or forced, and tells of it on standard error."""
    from carryforward.distill.model.model_pass import review_if_enabled

    report = review_if_enabled(space, force, lambda estimate: agreed or _approve(space, estimate))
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


def ask_once(space: "Workspace") -> bool:
    """Offers the model's pass, unless the settings hold an answer or nobody is there. Whether it was just agreed to.

    Nothing is saved before the last question is answered, so that an interrupt, too, leaves the model off.
    """
    from carryforward.distill.model.model_pass import estimate, save_choice
    from carryforward.distill.providers.settings import settings_of

    settings = settings_of(space.home)
    if settings.review is not None or not output.interactive() or not (found := _first_usable(space, settings)):
        return False
    settings, model, terms = found
    output.say(
        "\nA model makes a better brief. It is sent the redacted dialogue of each new session, in every project: "
        f"usually a few thousand tokens, and at most {settings.daily_tokens:,} a day."
    )
    _tell(terms)
    agreed = output.confirm(f"Use `{settings.provider}` for that?", default=False)
    if agreed and (expected := estimate(space, settings, model)).calls:
        agreed = _go_on(expected)
    save_choice(space.home, settings.provider if agreed else None, terms.account)
    return agreed


def _first_usable(space: "Workspace", given: "ModelSettings") -> "tuple[ModelSettings, Service, Terms] | None":
    """Only one is offered: a no is a no to any model."""
    from msgspec.structs import replace

    from carryforward.distill import providers
    from carryforward.distill.providers.settings import Provider

    chosen = given.provider or (Provider.COMMAND if given.command else None)
    for provider in [chosen] if chosen else filter(shutil.which, (Provider.CLAUDE, Provider.CODEX)):
        settings = replace(given, provider=provider, account="")
        try:
            if model := providers.of(space.home, settings):
                return settings, model, model.terms()
        except ModelError as error:
            output.say((f"No model is offered through `{provider}`. {error}", "dim"))
    return None


def _approve(space: "Workspace", estimate: "Estimate") -> bool:
    """The pass is on or was asked for, so with no terminal it goes on. A no switches it off."""
    from carryforward.distill import providers
    from carryforward.distill.model.model_pass import save_choice
    from carryforward.distill.providers.settings import settings_of

    if model := providers.configured(space.home):
        _tell(model.terms())
    if _go_on(estimate):
        return True
    save_choice(space.home, None)
    if settings_of(space.home).review:
        output.warn(("CARRY_MODEL_REVIEW still switches the model on wherever it is set.", "yellow"))
    else:
        output.warn("The model is off, for every project. `review = true` under [model] switches it on.")
    return False


def _tell(terms: Terms) -> None:
    output.warn(f"Model: {terms.model}. Paid by: ", (terms.account, "bold"), ".")
    for note in terms.notes:
        output.warn(note)


def _go_on(estimate: "Estimate") -> bool:
    of_all = f" of {estimate.waiting:,}" if estimate.sessions < estimate.waiting else ""
    work = f"read {count(estimate.sessions, 'session')}{of_all}" if estimate.waiting else "rank its findings"
    output.warn(
        f"The model will {work}: about {estimate.tokens:,} tokens "
        f"in {count(estimate.calls, 'call')}, under a cap of {estimate.cap:,}."
    )
    return not output.interactive() or output.confirm("Go on?", default=True)
