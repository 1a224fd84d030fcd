"""The last word on whose a session's prompts are: from the log's marks, and from where its file was found."""

import re

from carryforward.claims import markers
from carryforward.records.session import Event, Session, Speaker
from carryforward.store.rows import Voice
from carryforward.text import sentences

_LONGEST_REQUEST = 300  # characters
_FIRST_CLAUSE = re.compile(r"[^,:]{0,24}")


def attributed(session: Session, voice: Voice) -> Session:
    """Readers give the prompts of a headless run as stand-ins."""
    for event in session.events:
        if event.speaker is Speaker.PERSON and voice is Voice.OTHERS:
            event.speaker, event.stand_in = Speaker.MACHINE, True
        elif event.stand_in and (voice is Voice.MINE or (voice is Voice.LOG and _is_said_to_the_memory(event))):
            event.speaker, event.stand_in = Speaker.PERSON, False
    if voice is Voice.OTHERS or (voice is Voice.MINE and session.has_person):
        session.scripted = voice is Voice.OTHERS
    return session


def _is_said_to_the_memory(event: Event) -> bool:
    """`claude -p "Remember that we use pnpm"`. A template sets a task and carries its input; this does neither."""
    if len(event.text) > _LONGEST_REQUEST or "\n" in event.text or len(sentences.split(event.text)) != 1:
        return False
    opening = _FIRST_CLAUSE.match(event.text)
    return bool(opening and markers.binding(opening[0]) and markers.binding(event.text))
