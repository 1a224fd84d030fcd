"""What the store knows of a project and of its transcripts."""

from datetime import datetime
from enum import StrEnum

from msgspec import Struct

from carryforward.records.session import Problem


class Project(Struct, frozen=True):
    id: str
    name: str
    excluded: bool = False


class Voice(StrEnum):
    """Whose the prompts are, as far as the log itself cannot show it."""

    LOG = ""  # the log's own marks decide
    MINE = "mine"  # the person has said that they are theirs
    OTHERS = "others"  # the file came with a repository, or lies among a subagent's


class Transcript(Struct, kw_only=True):
    id: int = 0
    name: str  # as in a ref, after "sessions/"
    session_id: str  # the agent's own, or one made from the file's name and start
    source: str
    format: str
    started: datetime | None
    live: bool = True  # false once a rewritten file has replaced it; its refs still open
    voice: Voice = Voice.LOG
    # On a team's server:
    owner: str = ""  # the person whose token sent it
    by_agent: bool = False  # it was an agent's token, so no turn in it counts as a person's
    shared: bool = False  # teammates may read it


class IngestReport(Struct):
    added: int = 0  # transcripts
    updated: int = 0
    unchanged: int = 0
    problems: list[Problem] = []  # lines and files that could not be read
    notices: list[Problem] = []  # files that were read, but gave nothing
    others: int = 0  # transcripts that came with a repository
    headless: int = 0  # ... and those that a program ran
    projects: dict[str, int] = {}  # how many transcripts were added to or updated in each
