"""What a model has read of a project, what waits, and what it cost: for `carry doctor`, the page and the brief."""

from msgspec import Struct

from carryforward import config
from carryforward.distill.model.queue import Queue
from carryforward.distill.providers import daily
from carryforward.distill.providers.settings import ModelSettings, settings_of
from carryforward.hook import disk
from carryforward.project.workspace import Workspace
from carryforward.store.usage import MetricsSettings, ModelUsed
from carryforward.text import count

ASK_THE_AGENT = 'tell your agent "read my unread sessions into carry"'
_WOULD_ADD = "A model would add the decisions, corrections and loose ends that rules miss"
_MILLION = 1_000_000


class ModelStatus(Struct):
    read: set[str]  # the transcripts' names
    waiting: set[str]
    cost: str
    outlook: str = ""  # how what waits will be read or, with no model, what one would add
    is_on: bool = False
    failure: str = ""

    @property
    def summary(self) -> str:
        return f"{count(len(self.read), 'session')} read, {len(self.waiting):,} waiting; {self.cost}"


def of(space: Workspace) -> ModelStatus:
    queue, settings = Queue(space), settings_of(space.home)
    waiting = {digest.name for digest in queue.unread()}
    read = {digest.name for digest in queue.readable()} - waiting
    status = ModelStatus(read, waiting, _cost(space), is_on=bool(settings.review))
    if space.database.access:  # on a team's server, the settings and the day's spending are not the visitor's
        return status
    if settings.review or daily.spent_today(space.home):
        status.cost += f"; today {daily.spent_today(space.home):,} of {settings.daily_tokens:,} tokens, in all projects"
    if settings.review and (outcome := disk.load(disk.outcome_file(str(space.home), disk.FOLLOW_UP))):
        status.failure = outcome["error"]
    status.outlook = _outlook(settings) if waiting else ""
    return status


def _outlook(settings: ModelSettings) -> str:
    if not settings.review:
        init = "carry init" if settings.review is None else "carry init --ask"
        return f"{_WOULD_ADD}: run `{init}`, or {ASK_THE_AGENT}."
    when = "Each is read once it has ended or gone idle, within the daily cap; very short ones wait for one another."
    if settings.is_relayed:
        return f"{when} That happens while Claude Code is open in this project."
    return f"{when} `carry ingest --llm` reads them now."


def _cost(space: Workspace) -> str:
    """Notes and tending count too: the journal does not say what a call was for."""
    calls = space.journal(ModelUsed).of(ModelUsed)
    read, written = sum(call.input_tokens for call in calls), sum(call.output_tokens for call in calls)
    cost = f"{read + written:,} tokens in {count(len(calls), 'call')}"
    prices = config.section(space.home, "metrics", MetricsSettings)
    if prices.input_price is None:
        return cost
    output_price = prices.input_price if prices.output_price is None else prices.output_price
    return f"{cost}, or {(read * prices.input_price + written * output_price) / _MILLION:,.2f} at your prices"
