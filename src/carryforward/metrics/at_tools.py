"""What happened at tool calls: the guards' stops, and the errors that came back."""

from collections import defaultdict
from collections.abc import Mapping

from msgspec.structs import replace

from carryforward.entries.entry import Entry, Span
from carryforward.entries.history import History
from carryforward.hook import log
from carryforward.metrics.report import Evidence
from carryforward.store.records import Journal
from carryforward.store.usage import Delivered


def stops(journal: Journal, entries: Mapping[str, Entry]) -> dict[str, list[Evidence]]:
    """By the agent's id for the session. A call counts once, however many guards it met."""
    found = defaultdict(list)
    for given in journal.of(Delivered):
        if given.read == log.STOP and (entry := next(filter(None, map(entries.get, given.items)), None)):
            span = replace(entry.provenance[0], time=given.time)
            found[given.session].append(Evidence("its guard stopped a tool call", span, entry=entry.id))
    return found


def errors_met_again(history: History) -> dict[str, list[Evidence]]:
    """By the transcript's name. They are read from the transcripts, so sessions without the hooks count too."""
    found, mended = {}, dict[str, Span]()
    for digest in history.sessions:
        again = (one for one in digest.failures if one.key in mended)
        found[digest.name] = [Evidence("this error had been mended", one.span, mended[one.key]) for one in again]
        mended |= {one.key: one.span for one in digest.failures if one.mend and digest.worked}
    return found
