"""Has a model read the sessions that it has not read yet. Each answer is stored at once, so a run can resume."""

from collections.abc import Callable
from pathlib import Path

from filelock import Timeout
from msgspec import Struct
from msgspec.structs import replace

from carryforward import config
from carryforward.decoding import decode
from carryforward.distill import providers
from carryforward.distill.model import batch
from carryforward.distill.model.answered import Ranking, Reading, theses
from carryforward.distill.model.condense import Stretch
from carryforward.distill.model.distiller import held
from carryforward.distill.model.queue import ANSWER, Due, Estimate, Queue
from carryforward.distill.providers import daily
from carryforward.distill.providers.metering import Metered
from carryforward.distill.providers.model import Model, ModelError, Schema
from carryforward.distill.providers.settings import TABLE, ModelSettings, Provider, settings_of
from carryforward.entries import clearance
from carryforward.entries.draft import Draft
from carryforward.hook import disk
from carryforward.project import recording, withheld
from carryforward.project.workspace import Workspace
from carryforward.store import changes
from carryforward.store.files import file_lock, write_whole
from carryforward.text import tokens

Progress = Callable[[int, int], None]  # calls done, calls expected
BUSY = "A model is already reading this project's sessions."


class PassReport(Struct):
    sessions: int = 0  # read in this run
    waiting: int = 0  # still unread: the rules' result stands for them
    findings: int = 0
    refused: int = 0
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    failure: str = ""  # one line, in words
    busy: bool = False  # another run is reading, which is no fault of the model's
    capped: bool = False  # nor is reaching a cap


def review_if_enabled(
    space: Workspace,
    force: bool = False,
    approve: Callable[[Estimate], bool] = lambda _: True,
    *,
    due: Due | None = None,
    progress: Progress | None = None,
) -> PassReport | None:
    """To be called after an ingest. None where the pass is off. A model's failure is reported, not raised.

    `approve` is given the estimate before the first call, and may decline it. See `Queue.plan` for `due`.
    """
    settings = settings_of(space.home)
    if not (force or (settings.review and not settings.is_relayed)):
        return None
    model = providers.configured(space.home)
    if model is None:
        return PassReport(failure=f"No model is set: give `provider` under [model] in {space.home / config.FILE}.")
    try:
        # Not the project's lock: ingests and hooks must not wait for a model.
        with file_lock(space.home, f"{space.project.id}.model", timeout=0):
            return Run(space, settings, Metered(space, model), due).run(approve, progress)
    except Timeout:
        return PassReport(failure=BUSY, busy=True)


def estimate(space: Workspace, settings: ModelSettings, model: Model) -> Estimate:
    """Of a run with settings that are not saved yet. No call is made."""
    return Run(space, settings, model).plan()[1]


def save_choice(home: Path, provider: Provider | None, account: str = "") -> None:
    """Switches the pass on with this provider, or off, for every project. The rest of the file stays as it is."""
    import tomlkit

    path = (home / config.FILE).resolve()
    document = tomlkit.parse(decode(path.read_bytes()) if path.exists() and path.stat().st_size else "")
    choice: dict[str, str | bool] = {"provider": provider.value, "review": True} if provider else {"review": False}
    if provider in (Provider.CLAUDE, Provider.PLUGIN, Provider.CODEX):
        choice["account"] = account
    document.setdefault(TABLE, tomlkit.table()).update(choice)
    write_whole(path, document.as_string())
    clear_notice(home)


def clear_notice(home: Path) -> None:
    """A worker's failure is told at each session's start, until the model has answered or is switched off."""
    disk.remove(disk.outcome_file(str(home), disk.FOLLOW_UP))


class Run:
    def __init__(self, space: Workspace, settings: ModelSettings, model: Model, due: Due | None = None) -> None:
        self.space, self.settings, self.model, self.due = space, settings, model, due
        self.queue, self.report = Queue(space), PassReport()
        self.history = self.queue.history
        self.cap = min(settings.cap_tokens, daily.left(space.home, settings.daily_tokens))

    def run(self, approve: Callable[[Estimate], bool], progress: Progress | None = None) -> PassReport:
        before = len(self.queue.unread())
        groups, estimate = self.plan()
        try:
            if not estimate.calls or approve(estimate):
                for done, group in enumerate(groups):
                    if progress:
                        progress(done, estimate.calls)
                    self.read(group)
                self.rank()
                if estimate.sessions < estimate.waiting:
                    raise self.capped()
        except ModelError as error:
            self.report.failure = str(error)
        finally:
            if self.report.calls:
                self.space.refresh()
        self.report.capped = self.is_cap(self.report.failure)
        if self.report.calls and (self.report.capped or not self.report.failure):
            clear_notice(self.space.home)
        self.report.waiting = len(self.queue.unread())
        self.report.sessions = before - self.report.waiting
        return self.report

    def plan(self) -> tuple[list[list[Stretch]], Estimate]:
        groups, estimate = self.queue.plan(self.settings.batch_tokens, self.cap, self.due)
        if groups:
            return groups, replace(estimate, calls=len(groups) + 1)
        # An earlier run may have stopped short of its ranking.
        listed = sum(tokens(batch.listed("", entry)) for entry in self._to_rank())
        return [], replace(estimate, calls=1 if listed else 0, tokens=2 * listed)

    def read(self, group: list[Stretch]) -> None:
        from carryforward.distill.model import (
            ranking,
            reading,  # slow to import, and mostly no model is on
        )

        journal, entries = self.space.journal(Reading, Ranking), self._held()
        last = journal.latest(Ranking)
        # One that a backlog has left unranked is not settled by a look at the brief alone.
        is_ranked = not ranking.is_due(ranking.candidates(entries, self.settings.batch_tokens), last)
        known = batch.Known(self.history, entries, ranking.opening(entries, last) if is_ranked else [], theses(journal))
        shown = batch.Batch(group, known, self.settings.batch_tokens)
        outcome = reading.read(shown, self._ask, self.space.now())
        if outcome.reading.events or outcome.reading.steps:
            steps = clearance.with_the_persons_choice(outcome.reading.steps, self.space.entries(), entries)
            with self.space.database.writing() as connection:
                recording.record(connection, self.space.project, replace(outcome.reading, steps=steps))
                # So that the search index takes in the theses.
                changes.log(connection, self.space.project, changes.TRANSCRIPT, outcome.reading.theses)
        if last and shown.reorders and (outcome.reading.steps or outcome.brief):
            self.space.record(ranking.reordered(last, outcome.brief, self._held(), self.space.now()))
        self.report.findings += outcome.kept
        self.report.refused += outcome.refused
        if outcome.failure:
            raise ModelError(outcome.failure)

    def _to_rank(self) -> list[Draft]:
        """Empty where no ranking is due."""
        from carryforward.distill.model import ranking

        entries = ranking.candidates(self._held(), self.settings.batch_tokens)
        return entries if ranking.is_due(entries, self.space.journal(Ranking).latest(Ranking)) else []

    def rank(self) -> None:
        from carryforward.distill.model import ranking

        if entries := self._to_rank():
            by_name = theses(self.space.journal(Reading))
            story = [by_name[digest.name] for digest in self.history.sessions if digest.name in by_name]
            self.space.record(ranking.rank(entries, story, self._ask, self.space.now()))

    def _ask(self, prompt: str, schema: Schema) -> str:
        report, size = self.report, tokens(prompt)
        if report.input_tokens + report.output_tokens + size + size // ANSWER > self.cap:
            raise self.capped()
        report.calls += 1
        reply = self.model.ask(withheld.masked(self.space, prompt), schema)
        # A server that does not count must not slip under the cap.
        report.input_tokens += reply.input_tokens or size
        report.output_tokens += reply.output_tokens or tokens(reply.text)
        return reply.text

    def is_cap(self, failure: str) -> bool:
        return failure in (str(self.capped()), str(daily.reached(self.settings.daily_tokens)))

    def capped(self) -> ModelError:
        if self.cap < self.settings.cap_tokens:
            return daily.reached(self.settings.daily_tokens)
        return ModelError(f"Stopped at the cap of {self.settings.cap_tokens:,} tokens (`cap_tokens` under [model]).")

    def _held(self) -> list[Draft]:
        return held(self.history, self.space.journal(Reading, Ranking))
