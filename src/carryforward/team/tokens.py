"""Tokens. Only a hash of each is kept; they are random, so a plain one is enough."""

import hashlib
from typing import Any

import msgspec
from msgspec.structs import replace
from sqlalchemy import Connection, Row, bindparam, insert, select, update

from carryforward.store.schema import tokens
from carryforward.team.messages import Token

_BY_HASH = select(tokens.c.body, tokens.c.revoked).where(tokens.c.hash == bindparam("hash"))


def add(connection: Connection, token: Token, secret: str) -> None:
    body = msgspec.json.encode(token).decode()
    connection.execute(insert(tokens).values(id=token.id, hash=_hash(secret), revoked=False, body=body))


def find(connection: Connection, secret: str) -> Token | None:
    row = connection.execute(_BY_HASH, {"hash": _hash(secret)}).first()
    return _token(row) if row else None


def every(connection: Connection) -> list[Token]:
    return sorted(map(_token, connection.execute(select(tokens))), key=lambda token: token.created)


def revoke(connection: Connection, token: Token) -> None:
    connection.execute(update(tokens).where(tokens.c.id == token.id).values(revoked=True))


def _hash(secret: str) -> str:
    return hashlib.sha256(secret.encode("utf-8", "replace")).hexdigest()


def _token(row: Row[*tuple[Any, ...]]) -> Token:
    return replace(msgspec.json.decode(row.body, type=Token), revoked=row.revoked)
