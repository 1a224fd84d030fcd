"""The context bill."""

from collections.abc import Sequence
from datetime import timedelta

from carryforward.metrics.report import Bill, SessionFigures
from carryforward.store.usage import MetricsSettings, ModelUsed

_MONTH = timedelta(days=30)
_MILLION = 1_000_000
_SHORTEST_SPAN = timedelta(days=7)  # a busy afternoon says nothing of a month


def bill(sessions: Sequence[SessionFigures], used: Sequence[ModelUsed], brief: int, settings: MetricsSettings) -> Bill:
    """`brief` is the size of the one that the next session will get."""
    served = sum(bool(one.injected) for one in sessions)
    result = Bill(
        injected=sum(one.injected for one in sessions),
        model_input=sum(call.input_tokens for call in used),
        model_output=sum(call.output_tokens for call in used),
        model_calls=len(used),
        sessions=served,
        brief_next=brief,
        sessions_a_month=_volume(sessions),
    )
    if volume := result.sessions_a_month:
        injected = result.injected / served if served else brief
        taken = volume * (injected + result.model_input / len(sessions))
        written = volume * result.model_output / len(sessions)
        result.monthly_tokens = round(taken + written)
        if (price := settings.input_price) is not None:
            output_price = price if settings.output_price is None else settings.output_price
            result.monthly_cost = round((taken * price + written * output_price) / _MILLION, 4)
    return result


def _volume(sessions: Sequence[SessionFigures]) -> float | None:
    """Sessions in the 30 days up to the latest one, scaled up where the history is shorter than that."""
    times = [one.started for one in sessions if one.started]
    if not times or (span := max(times) - min(times)) < _SHORTEST_SPAN:
        return None
    since = max(times) - _MONTH
    return round(sum(time > since for time in times) * max(1.0, _MONTH / span), 1)
