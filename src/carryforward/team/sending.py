"""Sends what the server lacks. The text comes from the store, so it has lost its secrets and forgotten words.

Progress is saved after the server has answered, and the server knows what it has seen. So each thing counts once.
"""

from dataclasses import dataclass, field
from pathlib import PureWindowsPath

from msgspec.structs import replace

from carryforward.entries.entry import Ref
from carryforward.privacy import tombstones
from carryforward.project.workspace import Workspace
from carryforward.store import archive, changes, journal
from carryforward.store.records import Journal
from carryforward.store.rows import Transcript
from carryforward.team import link as links
from carryforward.team import outgoing, wire
from carryforward.team.client import Client, ServerRefusalError
from carryforward.team.link import Link
from carryforward.team.messages import Prefix, Record, Refused, Upload
from carryforward.text import fingerprint

_BATCH = 200
_UNKNOWN_START = 409


@dataclass
class Sent:
    transcripts: int = 0
    records: int = 0
    refused: list[str] = field(default_factory=list)


class Outbox:
    def __init__(self, space: Workspace, link: Link) -> None:
        self._space, self._link = space, link
        with space.database.reading() as connection:
            # What was forgotten before the project was connected never reached the team through this laptop.
            stones = [one for one in tombstones.of(connection, space.project) if one.time >= link.since and not one.by]
            self._stones = [one for one in stones if one.id not in link.tombstones]
            news = changes.since(connection, space.project, link.changes)
            self._last = {name: seq for seq, subject, name in news if subject == changes.TRANSCRIPT}
            every = archive.every(connection, space.project)
            # Only a session that was made private halfway has no live revision.
            in_use = {one.session_id for one in every if one.live}
            self._private = {one.name for one in every if one.session_id not in in_use}
            known = [one for one in every if one.name in self._last]
            # The server takes the revision that it got last for the live one.
            self._transcripts = sorted(known, key=lambda one: (one.live, self._last[one.name]))
            self._rows = journal.since(connection, space.project, link.journal, wire.KINDS)
        if not link.sends:
            self._stones, self._transcripts, self._rows = [], [], []
        self._records = list(outgoing.records(space, link, self._rows, self._private)) if self._rows else []

    def __len__(self) -> int:
        return len(self._stones) + len(self._transcripts) + len(self._records)

    def send(self, client: Client, sent: Sent) -> None:
        """Tombstones go first, so that the server's copy of a transcript is the same as ours again."""
        space, link = self._space, self._link
        for stone in self._stones:
            self._push(client, [wire.packed(*Journal.row(stone))], sent)
            link.tombstones.append(stone.id)
            links.save(space, link)
        for number, transcript in enumerate(self._transcripts, 1):
            try:
                self._upload(client, transcript)
                sent.transcripts += 1
            except ServerRefusalError as error:
                sent.refused.append(f"{Ref(transcript.name)}: {error}")
            waiting = (self._last[one.name] - 1 for one in self._transcripts[number:])
            link.changes = min(waiting, default=max(self._last.values()))
            links.save(space, link)
        records = self._records
        for batch in (records[start : start + _BATCH] for start in range(0, len(records), _BATCH)):
            self._push(client, [record for _, record in batch], sent)
            link.journal = batch[-1][0]
            links.save(space, link)
        link.journal = self._rows[-1].seq if self._rows else link.journal

    def _push(self, client: Client, records: list[Record], sent: Sent) -> None:
        try:
            refused = client.post("push", {"records": records}, list[Refused])
        except ServerRefusalError as error:
            refused = [Refused(number, str(error)) for number in range(len(records))]
        sent.records += len(records) - len(refused)
        for one in refused:
            record = records[one.index]
            sent.refused.append(f"{record.type} of {record.body['time'][:16]}: {one.reason}")

    def _upload(self, client: Client, transcript: Transcript) -> None:
        if transcript.name in self._private:  # its first turns may have gone through an earlier connection
            client.post(
                "ingest", Upload(name=transcript.name, text="", session=transcript.session_id, private=True), object
            )
            return
        with self._space.database.reading() as connection:
            text = archive.text_of(connection, transcript)
        whole = Upload(
            name=PureWindowsPath(transcript.source).name[-200:],
            text=text,
            shared=self._link.shares,
            format=transcript.format,
            session=transcript.session_id,
            started=transcript.started,
            voice=transcript.voice,
        )
        before = self._link.sent.get(transcript.name)
        resumes = before and before == _prefix(text[: before.characters])
        try:
            rest = replace(whole, text=text[before.characters :], after=before) if before and resumes else whole
            client.post("ingest", rest, object)
        except ServerRefusalError as error:
            if error.status != _UNKNOWN_START:
                raise
            client.post("ingest", whole, object)
        if text:
            self._link.sent[transcript.name] = _prefix(text)


def _prefix(text: str) -> Prefix:
    return Prefix(len(text), fingerprint(text, length=32))
