"""What the rest of the history says about each statement. Only the person's words and changed files count."""

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from carryforward.distill.rules.likeness import Likeness
from carryforward.distill.rules.signals import Signals
from carryforward.distill.rules.weights import log_odds
from carryforward.entries.digest import Digest, Statement
from carryforward.entries.history import History
from carryforward.kinds import Authority, Kind
from carryforward.text import file_stem
from carryforward.text.phrases import Phrases, folded
from carryforward.text.terms import term_set

_MOST_ALIKE = 0.6  # beyond this it is a template or a paste, which says no more than a paraphrase does
_COUNTED_SESSIONS = 5
_LIKELY = 0.3
_HALF_LIFE = 2  # sessions
_MOST_OVERLAP = 0.35
_PRIOR = 0.02
_GROWN = 8  # sessions in which something was settled
_ALLOWED, _ALLOWED_A_RULE = 0.3, 1.0
# It describes how things stood then, often just before they were changed.
_OF_THE_MOMENT = Phrases(
    "currently, already, right now, for now, at the moment, temporar*, this time, 現在, 今は, 目前, 现在, 暂时, 暫時"
)
_FEW, _MANY = 30, 300  # lasting statements in a history; between these, the more there are, the higher the bar


class Corroboration:
    def __init__(self, history: History) -> None:
        self._history = history
        wanted = [one for one in history.statements if not (one.claim and one.claim.forget)]
        self.statements = sorted(wanted, key=lambda one: (not one.authority.has_person, -one.lasting, one.id))
        self.likeness = Likeness(self.statements)
        self._spoken_in = _sessions_with(
            chain.from_iterable(turn.terms for turn in one.turns) for one in history.sessions
        )
        self._changed_in = _sessions_with(map(_terms_of_changes, history.sessions))
        self._concern_in: dict[str, dict[str, float]] = defaultdict(dict)
        for one, concerns in zip(self.statements, self.likeness.concerns, strict=True):
            for concern in concerns if one.authority.has_person else ():
                self._concern_in[concern].setdefault(one.session, one.lasting)  # the strongest comes first
        self._concern_sums = {concern: sum(found.values()) for concern, found in self._concern_in.items()}
        personal = [one.lasting for one in self.statements if one.authority.has_person]
        self._usual = sum(personal) / len(personal) if personal else 0.0
        self._crowd = math.log(min(max(sum(personal), _FEW), _MANY) / _FEW)
        # Sessions in which nothing was settled do not make the others older.
        likely = (one for one in wanted if one.lasting >= _LIKELY and one.authority.has_person)
        self._settling = sorted({history.index[one.session] for one in likely})

    @property
    def is_crowded(self) -> bool:
        """Whether the bar for an entry is as high as it gets."""
        return self._crowd >= math.log(_MANY / _FEW)

    def signals(self, number: int, overlaps: dict[int, float], links: dict[int, float]) -> Signals:
        """`overlaps` and `links` are those of its neighbours."""
        statement = self.statements[number]
        session = self._history.index[statement.session]
        own = log_odds(statement.lasting)
        if statement.authority is Authority.AGENT:
            return {"own:agent": 1, "own:agent_sentence": own, "own:crowd": self._crowd}
        recent = 0.5 ** ((len(self._settling) - bisect_right(self._settling, session)) / _HALF_LIFE)
        return {
            "own:sentence": own,
            "own:dangling": not statement.stands_alone,
            "own:accepted": statement.authority is Authority.ACCEPTED,
            "own:errand": statement.errand,
            "own:remark": statement.kind is Kind.FACT,
            "own:crowd": self._crowd,
            **self._recurrence(number, overlaps, links),
            "dependence:topic": self._later(statement, session, self._spoken_in),
            "dependence:files": self._later(statement, session, self._changed_in),
            "state:late": (session + 1) / len(self._history.sessions),
            "state:passed": (1 - recent) * bool(_OF_THE_MOMENT.search(folded(statement.text))),
            "state:open": recent * (statement.kind in (Kind.OPEN_LOOP, Kind.VOLATILE)),
        }

    def allowance(self, statement: Statement) -> float:
        """Log-odds for the recurrence that a young history has had no time to show. The weights learn from old ones."""
        youth = max(0.0, 1 - len(self._settling) / _GROWN)
        return youth * (_ALLOWED_A_RULE if statement.kind not in (Kind.DECISION, Kind.FACT) else _ALLOWED)

    def _recurrence(self, number: int, overlaps: dict[int, float], links: dict[int, float]) -> Signals:
        statement = self.statements[number]
        alike: dict[str, float] = {}  # by session, as is the next
        lasting: dict[str, float] = {}
        # How lasting its neighbours are on average. Errands recur too, but in the company of errands.
        company, weight = _PRIOR * self._usual, _PRIOR
        for neighbour, overlap in overlaps.items():
            other = self.statements[neighbour]
            if (session := other.session) != statement.session:
                if overlap >= alike.get(session, 0.0):
                    alike[session] = overlap
                link = links[neighbour]
                if (restated := (link if link < _MOST_ALIKE else _MOST_ALIKE) * other.lasting) >= lasting.get(
                    session, 0.0
                ):
                    lasting[session] = restated
            elif other.turn == statement.turn:
                continue
            company += overlap * overlap * other.lasting
            weight += overlap * overlap
        elsewhere = (
            self._concern_sums.get(concern, 0.0) - self._concern_in[concern].get(statement.session, 0.0)
            for concern in self.likeness.concerns[number]
        )
        return {
            "recurrence:sessions": sum(min(overlap, _MOST_OVERLAP) for overlap in _highest(alike)),
            "recurrence:restated": math.sqrt(sum(_highest(lasting))),
            "recurrence:company": 3 * (company / weight - self._usual),
            "recurrence:concern": math.log1p(min(max(elsewhere, default=0.0), _COUNTED_SESSIONS)),
        }

    def _later(self, statement: Statement, session: int, sessions_with: dict[str, list[int]]) -> float:
        """How often later sessions have its terms, the rare ones counting most."""
        weighed = total = 0.0
        for term, rarity in zip(statement.terms, self.likeness.rarities(statement.terms), strict=True):
            if sessions := sessions_with.get(term):
                weighed += rarity * math.log1p(len(sessions) - bisect_right(sessions, session))
            total += rarity
        return weighed / (total + self.likeness.rarest)


def _sessions_with(terms_by_session: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    found = defaultdict(list)
    for number, terms in enumerate(terms_by_session):
        for term in set(terms):
            found[term].append(number)
    return found


def _terms_of_changes(digest: Digest) -> set[str]:
    return term_set(" ".join(map(file_stem, {file for turn in digest.turns for file in turn.changed})))


def _highest(by_session: dict[str, float]) -> list[float]:
    return sorted(by_session.values(), reverse=True)[:_COUNTED_SESSIONS]
