"""What ingest asks of a session."""

from msgspec import Struct

from carryforward.privacy.private_text import Wordings
from carryforward.records.session import Problem
from carryforward.transcripts.reading import Document

_OPENINGS = 3


class Facts(Struct):
    """As it was read, before any of it is forgotten or filed elsewhere."""

    id: str
    cwd: str
    remote: str
    heard: bool  # a person spoke, or none was expected to
    problems: list[Problem]
    headless: bool
    moves: list[tuple[int, str]]
    parents: list[str]
    openings: list[str]  # the ids of its first events
    private: bool
    withheld: list[Wordings]

    @classmethod
    def of(cls, document: Document) -> "Facts":
        session = document.session
        headless = any(event.stand_in for event in session.events)
        return cls(
            id=session.id,
            cwd=session.cwd,
            remote=session.remote,
            heard=session.has_person or session.scripted or headless,
            problems=session.problems,
            headless=headless,
            moves=session.moves,
            parents=session.parents,
            openings=[event.id for event in session.events[:_OPENINGS] if event.time],
            private=document.private,
            withheld=document.withheld,
        )
