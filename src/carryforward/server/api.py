"""The routes of the JSON API, and who may use each."""

from carryforward.edits.writing import Receipt
from carryforward.server import laptops, reads, review, writes
from carryforward.server.operation import Operation
from carryforward.store.access import Role

PROJECT = "/v1/projects/{project}"
_STORED = Receipt(outcome="unchanged")

OPERATIONS = (
    Operation("GET", "/v1/me", Role.READ, reads.me),
    Operation("GET", f"{PROJECT}/brief", Role.READ, reads.brief),
    Operation("POST", f"{PROJECT}/cue", Role.READ, reads.cue),
    Operation("POST", f"{PROJECT}/note", Role.READ, reads.note),
    Operation("POST", f"{PROJECT}/search", Role.READ, reads.search),
    Operation("GET", f"{PROJECT}/entries", Role.READ, reads.entries),
    Operation("POST", f"{PROJECT}/tree", Role.READ, reads.tree),
    Operation("GET", f"{PROJECT}/log", Role.READ, review.log),
    Operation("GET", f"{PROJECT}/review", Role.READ, review.waiting),
    Operation("POST", f"{PROJECT}/pull", Role.READ, laptops.pull, versioned=True),
    Operation("POST", f"{PROJECT}/ingest", Role.WRITE, laptops.ingest, large=True),
    Operation("POST", f"{PROJECT}/push", Role.WRITE, laptops.push, large=True, versioned=True),
    Operation("POST", f"{PROJECT}/remember", Role.WRITE, writes.remember, repeated=_STORED),
    Operation("POST", f"{PROJECT}/reword", Role.WRITE, writes.reword, repeated=_STORED),
    Operation("POST", f"{PROJECT}/scope", Role.WRITE, writes.scope, repeated=_STORED),
    Operation("POST", f"{PROJECT}/archive", Role.WRITE, writes.archive, repeated=_STORED),
    Operation("POST", f"{PROJECT}/save", Role.WRITE, writes.save, repeated=_STORED),
    Operation("POST", f"{PROJECT}/forget", Role.WRITE, writes.forget, person=True),
    Operation("POST", f"{PROJECT}/review", Role.REVIEW, review.decide, person=True),
)
