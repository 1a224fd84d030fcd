"""Records what notes were delivered, how they did, and episodes that programs bring."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping

from carryforward.entries.entry import Ref
from carryforward.errors import CarryError
from carryforward.kinds import Authority
from carryforward.privacy.redaction.redact import redact
from carryforward.project import recording
from carryforward.project.workspace import Workspace
from carryforward.recall.notes.note import EpisodeRewarded, Note
from carryforward.store.rows import Transcript
from carryforward.store.usage import NoteDelivered, NoteRewarded
from carryforward.text import fingerprint, printable
from carryforward.transcripts import archiving
from carryforward.transcripts.formats import neutral
from carryforward.transcripts.reading import Document, reopen

_LONGEST_TASK = 12_000  # characters; retrieval reads no more of one
Action = str | tuple[str, str]  # what was done, or that and what came of it


def record_delivery(space: Workspace, note: Note) -> None:
    space.record(
        NoteDelivered(
            time=space.now(),
            author=Authority.AGENT,
            note=note.id,
            task=note.task[:_LONGEST_TASK],
            budget=note.budget,
            curator=note.curator,
            refs=tuple(note.refs),
            features=note.features,
        )
    )


def feedback(space: Workspace, note: Note | str, reward: float) -> None:
    """A note that was made through the API is recorded now, since only now is it known to have been used."""
    value, name = _reward(reward), note if isinstance(note, str) else note.id
    if all(known.note != name for known in space.journal(NoteDelivered).of(NoteDelivered)):
        if isinstance(note, str):
            raise CarryError(f"No note with the id {note!r} was delivered in project {space.project.name}.")
        record_delivery(space, note)
    space.record(NoteRewarded(time=space.now(), author=Authority.AGENT, note=name, reward=value))


def add_episode(space: Workspace, task: str, steps: Iterable[Action], reward: float) -> str:
    """Gives its ref. The task is archived as machine text, so nothing in it speaks with the person's authority."""
    value, now = _reward(reward), space.now()
    if not task.strip() or isinstance(steps, str):
        raise CarryError("An episode needs a task, and a list of steps.")
    messages = [{"role": "system", "content": printable(task), "timestamp": now.isoformat()}, *_messages(steps)]
    text = redact("".join(json.dumps(message, ensure_ascii=False) + "\n" for message in messages))
    name = fingerprint(text, str(value), length=16)
    blank = Transcript(name="", session_id=name, source=f"episode:{name}", format=neutral.NAME, started=now)
    document = Document(blank.source, text.encode(), reopen(blank, text))
    with space.database.writing() as connection:
        transcript, _ = archiving.keep(connection, space.project, document)
        rewarded = EpisodeRewarded(time=now, author=Authority.AGENT, transcript=transcript.name, reward=value)
        recording.record(connection, space.project, rewarded)
    return str(Ref(transcript.name))


def _messages(steps: Iterable[Action]) -> Iterator[Mapping[str, object]]:
    for number, step in enumerate(steps, 1):
        match (step, "") if isinstance(step, str) else step:
            case (str(action), str(result)):
                call = {"id": str(number), "name": "", "arguments": {"action": printable(action)}}
                yield {"role": "assistant", "content": "", "tool_calls": [call]}
                yield {"role": "tool", "tool_call_id": str(number), "content": printable(result)}
            case _:
                raise CarryError(f"Step {number} must be an action, or a pair of an action and its result, as text.")


def _reward(reward: float) -> float:
    if not isinstance(reward, int | float) or not math.isfinite(reward):
        raise CarryError(f"A reward must be a finite number, not {reward!r}.")
    return float(reward)
