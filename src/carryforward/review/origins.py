"""What a transcript shows of where a proposal came from. Its author's own account is not trusted."""

from datetime import timedelta
from functools import cached_property

from carryforward.entries import merging
from carryforward.entries.entry import Ref, Span
from carryforward.entries.steps import BY_TENDING, Put
from carryforward.entries.writes import Witnessed, Write
from carryforward.errors import CarryError
from carryforward.project import lookup
from carryforward.project.workspace import Workspace
from carryforward.records.session import Event, Speaker
from carryforward.store import archive
from carryforward.store.rows import Transcript
from carryforward.text import likeness, shorten, squash

_MOST_SESSIONS = 3  # that are opened for a write which does not name its own
_LONGEST_GAP = timedelta(minutes=10)  # between a session's last event and a write that it made
_CONTAINED = 0.75  # the share of a proposal's terms from which a text is taken for its source
_QUOTE, _SHORTEST_SIGN = 300, 15  # characters


class Sessions:
    def __init__(self, space: Workspace) -> None:
        self._space = space
        self._opened: dict[str, lookup.Reopened] = {}

    def behind(self, write: Write, call: Witnessed | None) -> tuple[Span | None, str]:
        """The span that prompted it, and a warning where that is not the person's."""
        if write.door == BY_TENDING or not (found := self._session_of(write, call.session if call else write.session)):
            return None, ""
        transcript, events = found
        wanted = likeness.topic(_new_words(write))

        def says_it(text: str) -> bool:
            return likeness.share(wanted, likeness.topic(text)) >= _CONTAINED

        theirs = [event for event in events if event.speaker is Speaker.PERSON and event.text]
        if said := [event for event in theirs if says_it(event.text)]:
            return _span(transcript, said[-1], said[-1].words), ""
        first = self._first_line_with(transcript, max(_new_words(write).split("\n"), key=len))
        for event in events:
            # A call that has the words itself is the write, and its result may repeat them.
            if not event.call or says_it(event.call.command):
                continue
            if says_it(event.call.output) or event.line < first <= event.end_line:
                warning = f"these words come from the output of a tool ({event.call.name}), not from you"
                return _span(transcript, event, f"{event.call.command}: {event.call.output}"), warning
        return _span(transcript, theirs[-1], theirs[-1].words) if theirs else None, ""

    def _first_line_with(self, transcript: Transcript, words: str) -> int:
        """An event has only the start and the end of a long output. The archive has all of it."""
        wanted, lines = squash(words), self._opened[transcript.name].text.split("\n")
        found = (number for number, line in enumerate(lines, 1) if wanted in squash(line))
        return next(found, 0) if len(wanted) >= _SHORTEST_SIGN else 0

    @cached_property
    def _transcripts(self) -> list[Transcript]:
        with self._space.database.reading() as connection:
            found = [one for one in archive.every(connection, self._space.project) if one.live]
        return sorted(found, key=lambda one: str(one.started or ""), reverse=True)

    def _session_of(self, write: Write, session_id: str) -> tuple[Transcript, list[Event]] | None:
        """With its events up to the write."""
        own = [one for one in self._transcripts if one.owner == write.by]
        named = [one for one in own if one.session_id == session_id]
        # What came through a team's server may have been written anywhere, so its time points to no session.
        begun = [one for one in own if one.started and one.started <= write.time and not (session_id or write.by)]
        for transcript in named[-1:] or begun[:_MOST_SESSIONS]:
            try:
                if transcript.name not in self._opened:
                    self._opened[transcript.name] = lookup.transcript(self._space, transcript.name)
            except CarryError:
                continue
            session = self._opened[transcript.name].session
            events = [one for one in session.events if not one.time or one.time <= write.time]
            if named or any(one.time and write.time - one.time <= _LONGEST_GAP for one in events):
                return transcript, events
        return None


def _new_words(write: Write) -> str:
    texts = ("\n".join(merging.added_lines(s)) if isinstance(s, Put) else getattr(s, "text", "") for s in write.steps)
    return "\n".join(filter(None, texts))


def _span(transcript: Transcript, event: Event, text: str) -> Span:
    ref = Ref(transcript.name, event.line, event.end_line)
    return Span(str(ref), transcript.source, shorten(text, _QUOTE), event.time)
