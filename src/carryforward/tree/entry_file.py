"""An entry as a Markdown file."""

import json
import re
import zlib

from carryforward.entries.entry import Entry

EDITABLE = ("kind", "key", "carry", "carry_value", "tier", "bring_when", "do_not_bring_when")
DERIVED = ("id", "source", "authority", "fades_after")
CARRY = {None: "auto", True: "always", False: "never"}
_SIGNED = (*EDITABLE, *DERIVED[1:], "text")
_SIGN = 3  # hexadecimal digits for each field
_BARE = re.compile(r"\w[\w./#-]*")
# JSON leaves these as they are, and YAML either refuses them or takes them for line ends.
_NOT_YAML = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def fields(entry: Entry) -> dict[str, object]:
    return {
        "kind": entry.kind,
        "key": entry.key or "",
        "carry": CARRY[entry.kept],
        "carry_value": round(entry.carry_value, 1),
        "tier": entry.tier,
        "bring_when": entry.bring_when,
        "do_not_bring_when": entry.do_not_bring_when,
        "id": entry.id,
        "source": entry.provenance[0].ref,
        "authority": entry.authority,
        "fades_after": f"{entry.fades_after} unused sessions" if entry.fades_after else "never",
        "text": entry.text.strip(),
    }


def render(entry: Entry) -> str:
    known = fields(entry)
    lines = [f"{name}: {_yaml(known[name])}" for name in (*EDITABLE, *DERIVED)]
    lines.insert(len(EDITABLE), "# carry keeps the rest up to date:")
    return "\n".join(["---", *lines, f"revision: {revision(known)}", "---", str(known["text"]), ""])


def revision(known: dict[str, object]) -> str:
    """A checksum of each field, which tells what was changed in a stale buffer from what has changed since."""
    return "".join(_sign(known[name]) for name in _SIGNED)


def was_shown(name: str, value: object, stale: str) -> bool:
    """Whether the file had this value when it was written with that revision."""
    start = _SIGNED.index(name) * _SIGN
    return stale[start : start + _SIGN] == _sign(value)


def _sign(value: object) -> str:
    return f"{zlib.crc32(json.dumps(value).encode()):08x}"[:_SIGN]


def _yaml(value: object) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(_yaml, value))}]"
    if _BARE.fullmatch(str(value)):
        return str(value)
    return _NOT_YAML.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False))
