"""The one question about a model: whether the person's own agent may read their sessions."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from carryforward.agents import WITH_HOOKS
from carryforward.cli import authority, model_pass, output, views
from carryforward.cli.options import workspace
from carryforward.distill import providers
from carryforward.distill.model.model_pass import estimate, save_choice
from carryforward.distill.providers.model import ModelError, Service, Terms
from carryforward.distill.providers.settings import ModelSettings, Provider, settings_of
from carryforward.hook import disk
from carryforward.hook.place import EXCLUDED, Place
from carryforward.project.workspace import Workspace
from carryforward.text import count
from carryforward.upkeep import installing
from carryforward.upkeep.model_status import ASK_THE_AGENT

_EACH = "a few thousand tokens a session"
_NOT_AT_ONCE = "Yes installs the plug-in. It cannot read now: it starts with your next Claude Code session here."
_PRINT_MODE = (
    "Answer p to read now, and from then on, through `claude -p` instead. "
    "Anthropic's terms do not clearly allow a tool to start that on a plan."
)
_OR_PRINT_MODE = (
    "Anthropic's terms do not clearly allow a tool to start `claude -p` on a plan. "
    'To use it all the same, set `provider = "claude"` under [model].'
)


class Offer(Struct):
    settings: ModelSettings
    model: Service
    terms: Terms


def ask(home: Path, space: Workspace | None, *, again: bool = False) -> bool:
    """Unless the settings hold an answer or no person is there. Whether it was just agreed to.

    Nothing is saved before the answer, so an interrupt leaves the question open.
    """
    settings = settings_of(home)
    if (settings.review is not None and not again) or not authority.person_is_there():
        return False
    if not (offer := next(_offers(home, settings), None)):
        output.say()
        views.paragraph(f"No model can be called here, so rules choose the brief. For a better one, {ASK_THE_AGENT}.")
        disk.touch(disk.asked_file(str(home)))
        return False
    _describe(offer, space)
    relayed = offer.settings.is_relayed
    answer = output.ask(
        f"Have your sessions read? {'[Y/n/p]' if relayed else '[Y/n]'}", "ynp" if relayed else "yn", "y"
    )
    if answer in (None, "n"):
        save_choice(home, None)
        installing.remove_reader(home)
        output.say("No model is used, in any project. `carry init --ask` asks again.")
        return False
    if relayed and answer == "y":
        installing.install(home, installing.plan_reader())
    else:
        installing.remove_reader(home)
    save_choice(home, Provider.CLAUDE if answer == "p" else offer.settings.provider, offer.terms.account)
    return True


def ask_if_never_asked(home: Path) -> None:
    """For a person who had the hooks before there was a question, or who installed them without `carry init`."""
    if not authority.person_is_there() or not any(map(installing.has_hooks, WITH_HOOKS)):
        return
    if Place(str(Path.cwd())).project(str(home)) in ("", EXCLUDED):
        ask(home, None)
        return
    with workspace(None) as space:
        if ask(home, space):
            model_pass.review(space, agreed=True)


def _offers(home: Path, given: ModelSettings) -> Iterator[Offer]:
    """The best first. Only one is put to the person: a no is a no to any model."""
    chosen = given.provider or (Provider.COMMAND if given.command else None)
    for provider in [chosen] if chosen else filter(shutil.which, (Provider.CLAUDE, Provider.CODEX)):
        on_a_plan = False
        try:
            offer = _offer(home, given, provider)
            on_a_plan = not chosen and provider is Provider.CLAUDE and offer.terms.is_plan
            yield _offer(home, given, Provider.PLUGIN) if on_a_plan else offer
        except ModelError as error:
            views.paragraph(f"No model is offered through `{provider}`. {error} {_OR_PRINT_MODE if on_a_plan else ''}")


def _offer(home: Path, given: ModelSettings, provider: Provider) -> Offer:
    settings = replace(given, provider=provider, account="")
    model = providers.opened(home, settings)
    return Offer(settings, model, model.terms())


def _describe(offer: Offer, space: Workspace | None) -> None:
    settings, which, cost = offer.settings, "each session once it is over", _EACH
    if space and (expected := estimate(space, settings, offer.model)).sessions:
        which = f"{count(expected.waiting, 'session')} here, then each new one"
        cost = f"about {round(expected.tokens, -2):,} tokens"
        if expected.sessions < expected.waiting:
            cost += f" for the newest {expected.sessions:,}. The rest follows in the background, at {_EACH}"
        else:
            cost += f", then {_EACH}"
    output.say("\nYour own agent's model writes a better brief and better notes than rules can.")
    rows = {
        "Reads": f"what you and your agents said, redacted and with no tool output: {which}, in every project",
        "Sent to": offer.terms.model,
        "Paid by": offer.terms.account,
        "Costs": f"{cost}; at most {settings.daily_tokens:,} a day",
    }
    for label, words in rows.items():
        views.paragraph(words, first=f"  {label:9}")
    for note in (*offer.terms.notes, *((_NOT_AT_ONCE, _PRINT_MODE) if settings.is_relayed else ())):
        views.paragraph(note)
