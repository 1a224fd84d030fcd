"""Turns the journal records of format 0003 into steps, for the migration and for exports of that time.

It works on plain JSON, so that no later change to the code alters what it gives. A laptop and its server each convert
their own copy of a record, and must come to the same id.
"""

import hashlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

Body = dict[str, Any]

OLD_TYPES = ("Archived", "Restored", "Verdict", "TriggersEdited", "Review", "Write", "Settled")
_RULINGS = {"Archived": "retire", "Restored": "restore", "Verdict": "keep", "TriggersEdited": "amend"}
_ENVELOPE = ("time", "author", "by")


class Converter:
    """For one project's records, oldest first."""

    def __init__(self) -> None:
        self._texts: dict[str, str] = {}  # of the model's entries so far

    def converted(self, kind: str, body: Body) -> tuple[str, Body]:
        if kind in _RULINGS:
            return "Write", _write(kind, body)
        if kind == "Review":
            steps = [step for finding in body.get("findings", ()) for step in self._steps(finding)]
            return "Reading", {name: body[name] for name in body if name != "findings"} | {"steps": steps}
        if kind in ("Write", "Settled"):
            return kind, body | {"steps": [_step(step) for step in body.get("steps", ())]}
        return kind, body

    def _steps(self, finding: Body) -> Iterator[Body]:
        name, (first, *others) = finding["id"], finding["evidence"]
        known, wording = self._texts.get(name), {"text": finding["text"], "kind": finding["kind"]}
        is_persons = first["authority"] in ("person", "accepted")
        if known == finding["text"] and not is_persons and not finding.get("closed"):  # it counted for nothing
            return
        self._texts[name] = finding["text"] if is_persons or known is None else known
        lead = {"target": name, "quote": first, "importance": finding["value"]}
        lead |= {field: finding[field] for field in ("key", "triggers") if field in finding}
        yield {"step": "add", **lead, **wording} if known is None else {"step": "support", **lead}
        yield from ({"step": "support", "target": name, "quote": quote} for quote in others)
        if known is not None:
            yield {"step": "amend", "target": name, **wording}
        yield from ({"step": "replace", "target": other, "by": name} for other in finding.get("replaces", ()))
        yield from ({"step": "merge", "target": other, "into": name} for other in finding.get("merges", ()))
        if finding.get("closed"):
            yield {"step": "retire", "target": name, "reason": "a model found that it was finished"}


def _write(kind: str, body: Body) -> Body:
    """With the id that the log showed for it, which an undoing may name."""
    parts = kind, datetime.fromisoformat(body["time"]).isoformat(), body["target"]
    name = hashlib.sha256("\0".join(parts).encode()).hexdigest()[:8]
    fields = {field: value for field, value in body.items() if field not in _ENVELOPE and value is not None}
    envelope = {field: body[field] for field in _ENVELOPE if field in body}
    return envelope | {"id": name, "steps": [{"step": _RULINGS[kind], **fields}], "door": "command"}


def _step(step: Body) -> Body:
    if step["step"] == "retire" and step.get("into"):
        return {"step": "replace", "target": step["target"], "by": step["into"], "how": "repeated"}
    return step
