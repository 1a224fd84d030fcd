"""Makes and revokes tokens, and turns one into access to a project."""

import re
import secrets
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from carryforward.errors import CarryError
from carryforward.opening import workspace
from carryforward.project import identity
from carryforward.project.workspace import Workspace
from carryforward.store import projects
from carryforward.store.access import Access, ForbiddenError, Role
from carryforward.store.database import Database
from carryforward.team import tokens
from carryforward.team.messages import Token

_PERSON = re.compile(r"\w[\w.@+-]{0,63}")


def create(database: Database, person: str, names: Sequence[str], role: Role, *, agent: bool) -> tuple[Token, str]:
    """With its secret, which cannot be had again. Projects that do not exist yet are made."""
    if not _PERSON.fullmatch(person):
        raise CarryError("A person's name is up to 64 letters, digits and . _ @ + -, such as ada or ada@example.com.")
    if agent and role is Role.REVIEW:
        raise CarryError("An agent's token can never approve. Give it the role read or write.")
    if not names or any(not name.strip(" .") or "/" in name for name in names):
        raise CarryError("Give --project, once for each project. Its name goes in a URL, so it cannot hold a /.")
    token = Token(
        id=secrets.token_hex(4),
        person=person.casefold(),
        agent=agent,
        role=role,
        projects=tuple(sorted({identity.of_name(database, name).name for name in names})),
        created=datetime.now(UTC),
    )
    secret = f"carry_{token.id}{secrets.token_hex(32)}"
    with database.writing() as connection:
        tokens.add(connection, token, secret)
    return token, secret


def every(database: Database) -> list[Token]:
    with database.reading() as connection:
        return tokens.every(connection)


def revoke(database: Database, name: str) -> list[Token]:
    """`name` is a token's id, or a person, all of whose tokens go."""
    with database.writing() as connection:
        found = [token for token in tokens.every(connection) if name.casefold() in (token.id, token.person)]
        for token in found:
            tokens.revoke(connection, token)
    if not found:
        raise CarryError(f"No token has the id or the person {name}. `carry tokens` lists them.")
    return found


class UnknownTokenError(CarryError):
    """There is no token, or it is not one of ours, or no longer."""


def admit(home: Path, database: Database, secret: str, project: str | None) -> tuple[Token, Workspace]:
    """With no project named, the token's first. Nothing is cached, so revoking takes effect at once everywhere."""
    if not secret:
        raise UnknownTokenError("Send a token, as the header `Authorization: Bearer TOKEN`.")
    with database.reading() as connection:
        token = tokens.find(connection, secret)
        if token is None or token.revoked:
            raise UnknownTokenError("This token has been revoked." if token else "This token is not known here.")
        name = token.projects[0] if project is None else token.project(project)
        found = projects.named(connection, name) if name else None
    if found is None:
        raise ForbiddenError(f"This token is not for that project. It is for: {', '.join(token.projects)}.")
    return token, workspace(home, database.at(Access(found.id, token.person, token.agent, token.role)), found)
