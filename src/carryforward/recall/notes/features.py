"""What the extractive curator knows about a line. Each feature is about 0 to 1, and has a weight of the same name."""

import math
import re

from carryforward.distill.rules.errands import is_errand
from carryforward.entries.entry import Entry, without_lines
from carryforward.episodes.episode import Passage, Source
from carryforward.kinds import Kind, Status, Tier
from carryforward.recall.index import words
from carryforward.recall.notes.lines import LineRole, NoteLine
from carryforward.recall.notes.material import Material
from carryforward.text import tokens

# A cause, a reason or a pitfall.
_EXPLAINS = re.compile(
    r"\b(?:because|root cause|the (?:problem|issue|bug|fix|reason) (?:is|was)|turns out|caused by|due to|so that"
    r"|otherwise)\b|原因|因為|因为|ため",
    re.IGNORECASE,
)
_CAUSE = re.compile(r"\b(?:cause|the (?:problem|issue|bug) (?:is|was)|turns out|caused by|came from)\b|原因", re.I)
# A wish about how things should be done.
_DIRECTS = re.compile(
    r"\b(?:should|shouldn't|must|never|always|don'?t|do not|instead|prefer|rather|only|no longer|keep|avoid|want)\b"
    r"|不要|應該|应该|必須|必须|べき|ないで",
    re.IGNORECASE,
)
_SYMBOLS = re.compile(r"[{}()\[\]<>=;|/\\_\d]")


def features(line: NoteLine, material: Material, ages: dict[str, int]) -> dict[str, float]:
    """`ages` gives how many sessions ago each was, by its ref."""
    age = ages.get(line.session, len(ages))
    question, item, said = material.question, line.item, line.words
    found = {
        "line": 1.0,
        "only_talk": material.is_only_talk,
        "match": line.score,
        "source_match": line.source_score,
        "rank": 0.0 if line.rank is None else 1 - math.log(1 + line.rank) / 6,
        "sure_match": 0.0 if line.rank is None else material.sureness / (1 + line.rank / 30),
        "shared_terms": math.sqrt(question.share(line.terms)),
        "related_terms": _share(material.related, line.terms),
        "terms_of_the_work": _share(material.worked_with, line.terms),
        "episode_closeness": material.closeness.get(line.episode, 0.0),
        "session_closeness": material.session_closeness.get(line.session, 0.0),
        "recent": 1 - age / max(1, len(ages)),
        "latest": 0.5**age * bool(ages),
        "few_terms": 0.7 ** len(line.terms),
        "length": math.log(tokens(line.text) / 16) / 2,
    }
    if isinstance(item, Entry | Passage):
        is_a_finding = line.role is LineRole.FOUND and material.closeness.get(line.episode, 0.0) == 1
        found |= {
            "explains": bool(_EXPLAINS.search(said)),
            "cause": is_a_finding and bool(_CAUSE.search(said)),
            "directs": bool(_DIRECTS.search(said)),
            "asks": said.endswith(("?", "？")),
            "names_code": "`" in said,
            "table": said.count("|") > 1,
            "errand": line.role is LineRole.SAID and is_errand(said),
            "symbols": min(1.0, 5 * len(_SYMBOLS.findall(said)) / len(said)),
        }
        found |= _of_entry(item, material) if isinstance(item, Entry) else _of_passage(item, line.piece)
    else:
        found["fixed_error"] = 1.0
    return {name: float(value) for name, value in found.items() if value}


def _share(weights: dict[str, float], terms: set[str]) -> float:
    return math.sqrt(math.fsum(weights[term] for term in weights.keys() & terms))


def _of_entry(entry: Entry, material: Material) -> dict[str, float]:
    about = words.topic(" ".join([entry.text, *entry.bring_when, *(span.quote for span in entry.provenance[:4])]))
    return {
        "entry_shared_terms": math.sqrt(material.question.share(about)),
        "entry_related_terms": _share(material.related, about) + _share(material.worked_with, about),
        "entry": 1.0,
        "entry_beside_the_point": material.sureness**2,
        "open_loop": entry.kind is Kind.OPEN_LOOP,
        "salience": entry.salience / 5,
        "keyed": entry.key is not None,
        "rule": entry.kind is Kind.CONSTRAINT,
        "repeated": math.log(len({without_lines(span.ref) for span in entry.provenance})),
        "carry_value": entry.carry_value / 5,
        "entry_of_person": entry.authority.has_person,
        "scratch": entry.tier is Tier.SCRATCH,
        "archived": entry.status is Status.ARCHIVED,
    }


def _of_passage(passage: Passage, piece: int) -> dict[str, float]:
    bulk = min(1.0, math.log(passage.parts) / 3)
    if passage.voice is Source.PERSON:
        return {"person": 1.0, "pasted": bulk, "code": passage.code}
    return {"closing": passage.closing, "long_message": bulk, "later_piece": piece > 0, "code": passage.code}
