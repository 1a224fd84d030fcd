"""The metrics as charts, each of which opens to the words behind it."""

from starlette.responses import Response

from carryforward.metrics import measuring
from carryforward.metrics.report import ESTIMATES, RATES, TITLES
from carryforward.web import charts
from carryforward.web.visit import NotFoundError, Visit

_MOST_BARS = 60
_PER_PAGE = 15


def overview(visit: Visit) -> Response:
    visit.require_a_laptop("Metrics")
    report = measuring.report(visit.space)
    latest = report.sessions[-_MOST_BARS:]
    costs = [one.recovery for one in latest]
    recovery: dict[str, list[float | None]] = {
        "Tokens": [cost.tokens if cost else None for cost in costs],
        "Minutes": [cost.minutes if cost else None for cost in costs],
        "Corrections": [cost.corrections if cost else None for cost in costs],
    }
    return visit.render(
        "metrics.html",
        report=report,
        titles=TITLES,
        estimates=ESTIMATES,
        recovery={name: charts.bars(latest, values) for name, values in recovery.items()},
        rates={name: charts.bars(latest, [len(one.evidence(name)) for one in latest]) for name in RATES},
        whiskers=charts.whiskers,
    )


def figure(visit: Visit) -> Response:
    visit.require_a_laptop("Metrics")
    if (name := visit.part("figure")) not in TITLES:
        raise NotFoundError(f"The figures are {', '.join(TITLES)}.")
    report, only = measuring.report(visit.space), visit.asked("session")
    sessions = [one for one in reversed(report.sessions) if one.evidence(name) or name == "bill"]
    chosen = [one for one in report.sessions if one.ref == only] or sessions
    page = visit.paged(chosen, _PER_PAGE)
    return visit.render(
        "figure.html", report=report, name=name, title=TITLES[name], estimate=name in ESTIMATES, page=page, only=only
    )


def replay(visit: Visit) -> Response:
    visit.require_a_laptop("Metrics")
    replayed = measuring.replayed(visit.space)
    tiers = (sorted(some, key=lambda one: not one.carried) for some in (replayed.repeats, replayed.possible))
    return visit.render("replay.html", replay=replayed, page=visit.paged([one for some in tiers for one in some]))
