"""The labelled series, read once and ready to be scored under many weights."""

import importlib.util
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType

from carryforward.agents.walking import files_under
from carryforward.distill.rules.extract import Extraction, Unscored
from carryforward.distill.rules.weights import Weights
from carryforward.entries.history import History
from carryforward.errors import UnreadableError
from carryforward.store.rows import Transcript
from carryforward.text import fingerprint, squash
from carryforward.transcripts import reading

_HERE = Path(__file__).parent


@dataclass(frozen=True)
class Label:
    item: str | None = None
    value: int = 0  # 3 to 5 for an item
    active: bool = False
    grade: int = 0  # of the sentence by itself, from grades.tsv


def load_scorer(path: Path) -> ModuleType:
    """score.py, which says when a quote is a labelled sentence."""
    spec = importlib.util.spec_from_file_location("score", path)
    if not spec or not spec.loader:
        raise SystemExit(f"{path} is not score.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def examples() -> list[tuple[int, str]]:
    return [(int(grade), text) for grade, text in _rows("examples.tsv")]


@cache
def _grades() -> dict[str, int]:
    return {name: int(grade) for name, grade in _rows("grades.tsv")}


def _rows(name: str) -> list[list[str]]:
    return [line.split("\t") for line in (_HERE / name).read_text(encoding="utf-8").splitlines()]


class Series:
    def __init__(self, folder: Path, scorer: ModuleType) -> None:
        self.name = folder.name
        self._scorer = scorer
        self._labels = scorer.Labels(folder / "labels.json")
        self.items = self._labels.items
        self._with_gram: dict[str, list[int]] = defaultdict(list)
        for number, (grams, _) in enumerate(self._labels.quotes):
            for gram in grams:
                self._with_gram[gram].append(number)
        self._known: dict[str, Label] = {}
        self.extractions = list(extractions(scorer.unpacked(folder / "sessions.tar.xz")))
        self.drafts: list[Unscored] = []
        seen: set[str] = set()
        for extraction in self.extractions:
            self.drafts += [draft for draft in extraction.drafts if draft.candidate.event.id not in seen]
            seen.update(event.id for event in extraction.session.events)

    def label(self, quote: str) -> Label:
        if quote not in self._known:
            cited = self._scorer.grams(quote[: self._scorer.LONGEST_QUOTE])
            near = [self._labels.quotes[n] for n in {n for gram in cited for n in self._with_gram.get(gram, ())}]
            overlap, name = max(((self._scorer.overlap(cited, grams), name) for grams, name in near), default=(0, None))
            name = name if overlap else None
            item = self.items.get(name, {})
            grade = _grades().get(fingerprint(squash(quote)), 0)
            self._known[quote] = Label(name, item.get("value", 0), item.get("status") == "active", grade)
        return self._known[quote]

    def history(self, weights: Weights) -> History:
        return History(extraction.digest(weights) for extraction in self.extractions)


def load(data: Path, scorer: ModuleType) -> list[Series]:
    return [Series(labels.parent, scorer) for labels in sorted(data.glob("series/*/labels.json"))]


def extractions(folder: Path) -> Iterator[Extraction]:
    for number, path in enumerate(files_under([folder])):
        try:
            documents = list(reading.documents(path))
        except UnreadableError:
            continue
        for document in documents:
            session = document.session
            transcript = Transcript(
                name=f"{number:03}-{session.id}",
                session_id=session.id,
                source=document.source,
                format=session.format,
                started=session.started,
            )
            yield Extraction(session, transcript)
