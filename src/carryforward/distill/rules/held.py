"""Whether some texts, such as the repository's instruction files, already say something."""

from collections import defaultdict
from collections.abc import Mapping

from carryforward.claims import parsing
from carryforward.claims.claim import Claim
from carryforward.entries.digest import Statement
from carryforward.text import sentences
from carryforward.text.likeness import share, texts_differ
from carryforward.text.terms import terms

_COVERED = 0.7  # share of the statement's terms
# Words that make a rule of something. The file need not use the same ones.
_FRAMING = frozenset(terms("always never remember forward future project repo prefer instead rather keep mind"))


class Instructions:
    def __init__(self, files: Mapping[str, str], covered: float = _COVERED) -> None:
        self._covered = covered
        self._lines: list[tuple[str, str, set[str]]] = []
        self._with_term: dict[str, list[int]] = defaultdict(list)
        for name, content in sorted(files.items()):
            for sentence in sentences.split(content):
                said = set(terms(sentence.text)) - _FRAMING
                for term in said:
                    self._with_term[term].append(len(self._lines))
                self._lines.append((name, sentence.text, said))

    def holding(self, statement: Statement) -> tuple[str, ...]:
        """The names of the files that say it."""
        return self._names(statement.text, set(statement.terms) - _FRAMING, statement.claim)

    def saying(self, text: str) -> tuple[str, ...]:
        """The same for words that are no statement."""
        own = set(terms(text)) - _FRAMING if self._lines else set()
        return self._names(text, own, parsing.of_text(text)) if own & self._with_term.keys() else ()

    def _names(self, words: str, own: set[str], claim: Claim | None) -> tuple[str, ...]:
        near = sorted({number for term in own for number in self._with_term.get(term, ())})
        lines = (self._lines[number] for number in near)
        return tuple(dict.fromkeys(name for name, text, said in lines if self._says(text, said, words, own, claim)))

    def _says(self, line: str, said: set[str], words: str, own: set[str], ours: Claim | None) -> bool:
        if ours and ours.key and (theirs := parsing.of_text(line)) and theirs.key == ours.key:
            return (theirs.value, theirs.negated) == (ours.value, ours.negated)
        return share(own, said) >= self._covered and not texts_differ(words, line, own, said)
