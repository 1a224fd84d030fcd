"""The figures in words, the same in a terminal and on the page."""

from carryforward.metrics.replay import Replay
from carryforward.metrics.report import Bill, Difference, Rate, Recovery, Report, Typical
from carryforward.text import count

NO_SESSIONS = "No session in which a person worked has been ingested, so there is nothing to measure."
NO_SAVING = "This says what a brief would have held. Whether the agent would have heeded it was not measured."
AT_LEAST = "Most repeats are in other words, and only a model finds those, so the true number is higher."
POSSIBLE = "These look like repeats too, but most such pairs are not, so no figure counts them. Judge for yourself."
CONTROL_OFF = "Off. `control = 0.2` under [metrics] gives one session in five nothing, and compares the two groups."


def number(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 100 else f"{round(value, 2):g}"


def cost(of: Recovery | Typical) -> str:
    parts = [(of.tokens, "token"), (of.minutes, "minute"), (of.corrections, "correction")]
    return ", ".join(f"{number(value)} {unit}{'s' * (value != 1)}" for value, unit in parts if value is not None)


def headline(report: Report, figure: str) -> tuple[str, str]:
    """A figure's value, and the count that it rests on."""
    if figure == "recovery":
        if not report.recovery.sessions:
            return "not measured", "no session changed a file"
        return cost(report.recovery), f"median of {count(report.recovery.sessions, 'session')} that changed a file"
    if figure == "bill":
        bill = report.bill
        spent = bill.injected + bill.model_input + bill.model_output
        basis = f"{count(bill.sessions, 'session')} served, {count(bill.model_calls, 'model call')}"
        return count(spent, "token"), basis
    return _rate(report.rates[figure])


def bill_lines(bill: Bill) -> list[str]:
    lines = [f"The next session opens with {count(bill.brief_next, 'token')}."]
    if bill.sessions:
        lines.append(f"So far: {count(bill.injected, 'token')} injected.")
    if bill.model_calls:
        lines.append(f"Models: {count(bill.model_input, 'token')} read and {bill.model_output:,} written.")
    if bill.monthly_tokens is None or bill.sessions_a_month is None:
        return [*lines, "A monthly figure takes a week of dated sessions."]
    month = f"At your {number(bill.sessions_a_month)} sessions a month"
    lines.append(f"{month}: {count(bill.monthly_tokens, 'token')}.")
    if bill.monthly_cost is None:
        return [*lines, "To price it, set `input_price` under [metrics] to what you pay for a million tokens."]
    return [*lines, f"At your price: {bill.monthly_cost:,.2f} a month."]


def interval(difference: Difference) -> str:
    low, high = ("+" * (end > 0) + number(end) for end in (difference.low, difference.high))
    return f"{low} to {high}"


def replayed(replay: Replay) -> str:
    sessions = count(replay.sessions, "session")
    if not replay.repeats:
        return f"In {sessions}, nothing was found that you clearly had to say again."
    found = f"In {sessions} you said {count(len(replay.repeats), 'thing')} again that an earlier session had heard."
    return f"{found} {replay.carried:,} would have been carried in the brief."


def _rate(rate: Rate) -> tuple[str, str]:
    if rate.value is None:
        return "not measured", f"no {rate.unit} yet"
    if rate.unit == "sessions":
        return f"{rate.value:.2f} a session", f"{rate.count:,} in {count(rate.of, 'session')}"
    return f"{rate.value:.0%}", f"{rate.count:,} of {rate.of:,} {rate.unit}"
