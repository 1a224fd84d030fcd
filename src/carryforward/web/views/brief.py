"""The brief as the next session will get it, and what it leaves out."""

from starlette.responses import Response

from carryforward import config
from carryforward.kinds import Kind, Status, Tier
from carryforward.recall import briefing, handover, offered
from carryforward.recall.brief import MOST_TOKENS, BriefSettings, sections
from carryforward.text import tokens
from carryforward.transcripts.salience import LOUD
from carryforward.upkeep import model_status
from carryforward.web.visit import Visit

_BESIDE = 4  # entries in each list beside the brief


def brief(visit: Visit) -> Response:
    entries = visit.space.entries()
    shown = briefing.brief(visit.space, entries)
    last_work, name = handover.opening(visit.space)
    outside = [entry for entry in entries if entry.id in shown.left_out and entry.status is Status.ACTIVE]
    open_to = [entry for entry in outside if entry.kept is not False]
    lasting = [entry for entry in open_to if entry.tier is not Tier.SCRATCH and entry.stands_alone]
    waiting = [entry for entry in lasting if entry.authority.has_person][:_BESIDE]
    loud = [entry for entry in open_to if entry.salience >= LOUD and entry not in waiting]
    return visit.render(
        "brief.html",
        brief=shown,
        sections=sections(shown),
        handover=last_work,
        piece=offered.named(visit.space, name),
        injected=briefing.opening(visit.space, entries).text,
        tokens=tokens(shown.text),  # the hand-over has a budget of its own
        most_tokens=MOST_TOKENS,
        size=config.section(visit.space.home, "brief", BriefSettings).size,
        held=len(entries),
        waiting=waiting,
        dropped=[entry for entry in outside if entry.kept is False][:_BESIDE],
        loud=sorted(loud, key=lambda entry: (entry.carry_value - entry.salience, entry.id))[:3],
        kinds=list(Kind),
        model=model_status.of(visit.space),
    )
