"""What a laptop keeps of its connection to a server: the token, and how much has been sent."""

from contextlib import AbstractContextManager
from datetime import datetime

import msgspec
from msgspec import Struct

from carryforward.errors import CarryError
from carryforward.project.workspace import Workspace
from carryforward.store.access import Role
from carryforward.store.files import file_lock, write_whole
from carryforward.team.messages import Prefix, Token


class Link(Struct, kw_only=True):
    url: str
    secret: str
    token: Token
    project: str  # the server's name for it
    shares: bool  # whole transcripts, with teammates
    since: datetime
    # The store is the queue: all that is later than these is still to be sent.
    changes: int = 0
    journal: int = 0
    tombstones: list[str] = []  # those sent
    sent: dict[str, Prefix] = {}  # how much of each transcript, by its name
    # For `carry doctor`.
    reached: datetime | None = None
    error: str = ""
    refused: list[str] = []

    @property
    def sends(self) -> bool:
        return self.token.role.covers(Role.WRITE)


def lock(space: Workspace) -> AbstractContextManager[object]:
    """Whoever holds it must not go on to take the project's."""
    return file_lock(space.home, f"{space.project.id}.sync")


def load(space: Workspace) -> Link | None:
    try:
        return msgspec.json.decode(space.link.read_bytes(), type=Link)
    except FileNotFoundError:
        return None
    except msgspec.DecodeError:
        raise CarryError(f"{space.link} is damaged. Run `carry connect URL` again.") from None


def save(space: Workspace, link: Link) -> None:
    space.link.parent.mkdir(mode=0o700, exist_ok=True)
    write_whole(space.link, msgspec.json.encode(link).decode())
    space.link.chmod(0o600)
