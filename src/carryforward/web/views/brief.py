"""The brief as the next session will get it, and what it leaves out."""

from starlette.responses import Response

from carryforward import agents, config
from carryforward.distill.rules.extractor import shown_history
from carryforward.entries.entry import Entry
from carryforward.hook.wording import fence
from carryforward.kinds import Kind, Status, Tier
from carryforward.recall import handover, offered, preview
from carryforward.recall.brief import MOST_TOKENS, Brief, BriefSettings, citation, line, mark
from carryforward.recall.fence import defused
from carryforward.recall.preview import Preview
from carryforward.text import tokens
from carryforward.transcripts.salience import LOUD
from carryforward.upkeep import model_status
from carryforward.web.visit import Visit

_BESIDE = 4  # entries in each list beside the brief


def brief(visit: Visit) -> Response:
    entries = visit.space.entries()
    previews = preview.every(visit.space, entries)
    chosen = _chosen(visit, previews)
    shown = chosen.brief
    last_work, name = handover.opening(visit.space)
    outside = [entry for entry in entries if entry.id in shown.left_out and entry.status is Status.ACTIVE]
    open_to = [entry for entry in outside if entry.kept is not False]
    lasting = [entry for entry in open_to if entry.tier is not Tier.SCRATCH and entry.stands_alone]
    waiting = [entry for entry in lasting if entry.authority.has_person][:_BESIDE]
    loud = [entry for entry in open_to if entry.salience >= LOUD and entry not in waiting]
    return visit.render(
        "brief.html",
        brief=shown,
        sections=_sections(shown),
        citation=citation,
        mark=mark,
        agents=[(one.clients[0], _titles(one), one is chosen) for one in previews] if previews[1:] else [],
        handover=last_work,
        piece=offered.named(visit.space, name),
        tokens=tokens(fence(shown.text)) if shown.text else 0,  # the hand-over has a budget of its own
        most_tokens=MOST_TOKENS,
        size=config.section(visit.space.home, "brief", BriefSettings).size,
        held=len(entries),
        waiting=waiting,
        dropped=[entry for entry in outside if entry.kept is False][:_BESIDE],
        loud=sorted(loud, key=lambda entry: (entry.carry_value - entry.salience, entry.id))[:3],
        kinds=list(Kind),
        model=model_status.of(visit.space),
    )


def _sections(shown: Brief) -> list[list[Entry | str]]:
    """Its very text, line by line. An entry stands for its own line."""
    by_line = {defused(line(entry)): entry for entry in shown.items}
    return [[by_line.get(text, text) for text in part.split("\n")] for part in shown.text.split("\n\n") if part]


def _chosen(visit: Visit, previews: list[Preview]) -> Preview:
    """That of the agent which was asked for, or else of the one that worked last."""
    if not previews[1:]:
        return previews[0]
    wanted = visit.asked("agent") or next((one.agent for one in shown_history(visit.space).sessions[::-1]), "")
    return next((one for one in previews if wanted.startswith(tuple(one.clients))), previews[0])


def _titles(one: Preview) -> str:
    return ", ".join(agents.WITH_HOOKS[client].TITLE for client in one.clients)
