"""Templates. Every value is escaped and loses its control characters, so stored text stays text."""

from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from carryforward.edits import scoping
from carryforward.entries.entry import transcript_name
from carryforward.metrics import captions
from carryforward.text import count, fingerprint, printable, shorten
from carryforward.web import marks


def render(template: str, **shown: object) -> str:
    return _environment().get_template(template).render(shown)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("carryforward.web"),
        autoescape=True,
        finalize=_plain,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "count": count,
        "shorten": shorten,
        "day": _day,
        "minute": _minute,
        "number": captions.number,
    }
    environment.filters |= {"fingerprint": fingerprint, "sentence": _sentence, "code_pieces": marks.code}
    environment.filters |= {"source": marks.address, "conversation": marks.conversation}
    environment.filters |= {"linked": marks.refs, "transcript_name": transcript_name}
    environment.globals |= {"captions": captions, "scoping": scoping}
    return environment


def _plain(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _day(time: datetime | None) -> str:
    return f"{time.day} {time:%b %Y}" if time else "undated"


def _minute(time: datetime) -> str:
    return f"{_day(time)}, {time:%H:%M} UTC"


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
