"""Keeps what was decided about the statements that stood beside erased words.

Where a format gives a turn no id, the turn is known by its words. Erasing some of them then gives its other statements
new ids, and the journal would point at nothing: a line that was archived or dropped would come back.
"""

import re
from collections.abc import Mapping

from sqlalchemy import Connection

from carryforward.distill.rules.extractor import Extractor
from carryforward.entries.digest import Digest
from carryforward.errors import CarryError
from carryforward.store import journal
from carryforward.store.rows import Project, Transcript
from carryforward.transcripts.reading import reopen

_ID = re.compile(r'(?<=")[0-9a-f]+(?=")')


def fates(extractor: Extractor, transcript: Transcript, text: str, clean: str) -> dict[str, str]:
    try:
        return compared(*(extractor.digest(transcript, reopen(transcript, one)) for one in (text, clean)))
    except CarryError:  # its reader is gone
        return {}


def compared(before: Digest, after: Digest | None) -> dict[str, str]:
    """By each statement's id, the id that it has afterwards, or nothing if it goes."""
    new = _ids(after) if after else {}
    return {old: new.get(words, "") for words, old in _ids(before).items()}


def _ids(digest: Digest) -> dict[tuple[str, str], str]:
    return {
        (one.span.ref, one.claim.value if one.claim and one.claim.key else one.text): one.id
        for one in digest.statements
    }


def follow(connection: Connection, project: Project, renamed: Mapping[str, str]) -> None:
    for seq, _, body in journal.rows(connection, project) if renamed else ():
        if (changed := _ID.sub(lambda found: renamed.get(found[0], found[0]), body)) != body:
            journal.rewrite(connection, seq, changed)
