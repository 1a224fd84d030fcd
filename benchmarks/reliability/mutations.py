"""Spoils a text at random: its JSON values, its lines, its characters or its bytes."""

import json
import random
import re
from contextlib import suppress

ODD_TEXTS = (
    *(
        "",
        " ",
        "\n",
        "\r",
        "\0",
        "\ud800",
        "\udfff",
        "\u2028",
        "\ufeff",
        "\x1b[2J",
        "İ",
        "ß",
        "ǅ",
        "²",
        "٣",
        "😀",
        "好的",
    ),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59Z", "2026-02-30", "until 9999-12-31", "1e999", "9" * 5000),
    *(
        "../../x",
        "/",
        "C:\\",
        "\\\\?\\",
        "~nobody/x",
        "file://[",
        "a" * 300,
        "%s {0} {x",
        "(",
        "[",
        "*",
        "\\",
        "'",
        '"',
    ),
    *(
        "Never use İ, because ²³.",
        "The timeout is ² seconds.",
        "Forget that I said",
        "yes",
        "Use tabs for 99999999999 days",
    ),
)
ODD_VALUES = (None, True, 0, -1, 2**63, 10**30, 1e308, -1e18, 0.5, float("nan"), [], {}, [[]], [None], {"": {}}, [{}])
MARKUP = (
    *(
        "---",
        "\n---\n",
        "```",
        "\n```\n",
        "<!--",
        "-->",
        "\n- ",
        "\n# ",
        "\n#### ",
        "\n> ",
        "\t",
        ": ",
        "{",
        "}",
        "]",
        ",",
    ),
    *(
        "&a ",
        "*a",
        "!!python/object:os.system ",
        "!!binary ",
        "? [a]\n: b\n",
        "<<: ",
        "|\n",
        ">-\n",
        "%YAML 9.9\n",
        "...",
    ),
    *(
        "<details>",
        "</details>",
        "<summary>",
        "<tool-use ",
        "<user_query>",
        "<task>",
        "_**User**_",
        "⏺ ",
        "⎿ ",
        "\\ud800",
    ),
    *(
        "[" * 1200,
        '{"a":' * 1200,
        "\\u0000",
        '"\\UFFFFFFFF"',
        "Revision 0",
        "<!-- 0123456789 -->",
        "\n# Do not carry\n",
    ),
)
_TOKEN = re.compile(r"\w+|\s+|.")


def spoil(text: str, chance: random.Random) -> bytes:
    for _ in range(chance.choice((1, 1, 2, 4))):
        text = chance.choice((_values, _values, _lines, _tokens))(text, chance)
    data = bytearray(text.encode("utf-8", "surrogatepass"))
    if data and chance.random() < 0.1:
        data[chance.randrange(len(data))] = chance.randrange(256)
    return bytes(data[: chance.randrange(len(data) + 1)] if chance.random() < 0.1 else data)


def _values(text: str, chance: random.Random) -> str:
    with suppress(ValueError, RecursionError):
        return json.dumps(_changed(json.loads(text), chance), indent=chance.choice((None, 1)))
    lines = text.split("\n")
    with suppress(ValueError, RecursionError):
        at = chance.randrange(len(lines))
        lines[at] = json.dumps(_changed(json.loads(lines[at]), chance))
        return "\n".join(lines)
    return _tokens(text, chance)


def _changed(value: object, chance: random.Random) -> object:
    """One value goes, or gives way to an odd one or to a copy of another: an id may then point at itself."""
    box = [value]
    holder, key = chance.choice(places := list(_places(box)))
    other, other_key = chance.choice(places)
    if holder is not box and chance.random() < 0.15:
        del holder[key]
    else:
        copy = json.loads(json.dumps(other[other_key]))
        holder[key] = chance.choice((chance.choice(ODD_VALUES), chance.choice(ODD_TEXTS), copy))
    return json.loads(json.dumps(box[0]))


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def _lines(text: str, chance: random.Random) -> str:
    lines = text.split("\n")
    line = lines.pop(chance.randrange(len(lines)))
    for _ in range(chance.randrange(3)):
        lines.insert(chance.randrange(len(lines) + 1), line)
    return "\n".join(lines)


def _tokens(text: str, chance: random.Random) -> str:
    tokens = _TOKEN.findall(text)
    at = chance.randrange(len(tokens) + 1)
    tokens[at : at + chance.choice((0, 1, 1, 5))] = chance.choice((*ODD_TEXTS, *MARKUP))
    return "".join(tokens)
