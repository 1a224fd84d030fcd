"""Cuts programs' runs down for a task. They hold steps and a reward but no talk, so steps are what is chosen."""

import math
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from msgspec import structs

from carryforward.episodes.episode import Episode, Passage, Source
from carryforward.recall.cards import code
from carryforward.recall.index import words
from carryforward.recall.notes import layout
from carryforward.recall.notes.layout import Frame
from carryforward.recall.notes.material import Material
from carryforward.text import one_line, shorten, tokens

Features = dict[str, float]
Score = Callable[[Features], float]

_VERB = re.compile(r"\w{1,60}")
_REFUSAL = re.compile(r"\W{0,3}(?:error|invalid|failed|exception|cannot|can't|unable|not found)\b", re.IGNORECASE)
_DID_WELL = 0.75
_MOST_RUNS = 5
_MOST_STEPS = 20
_MOST_RESULTS = 3  # of one run
_LONGEST_ACTION = 120
_QUOTED_WORDS = 7  # on each side of the one that matters
_LONGEST_QUOTE = 160


@dataclass
class _Move:
    action: str
    result: str
    ref: str

    @property
    def verb(self) -> str:
        return found[0].casefold() if (found := _VERB.search(self.action)) else ""

    @property
    def refused(self) -> bool:
        return bool(_REFUSAL.match(self.result))


@dataclass
class _Run:
    episode: Episode
    moves: list[_Move]
    standing: float  # its reward, from 0 for the worst of these runs to 1 for the best
    terms: set[str]  # of the task, which its own task or its actions hold

    @property
    def verbs(self) -> set[str]:
        return {move.verb for move in self.moves}


@dataclass
class Cut:
    frames: list[Frame] = field(default_factory=list)
    totals: Counter[str] = field(default_factory=Counter)  # each feature, summed over what was chosen


def cut(material: Material, score: Score, budget: float) -> Cut:
    """The best run, then whichever adds most to it, while one scores above 0. Those that did well are told first."""
    material = _weighed_anew(material) if material.runs else material
    runs, made = _runs(material), Cut()
    chosen: list[_Run] = []
    left, quoted = list(runs), set[str]()
    while left and len(chosen) < _MOST_RUNS:
        run, found = max(((one, _of_run(one, chosen, material)) for one in left), key=lambda pair: score(pair[1]))
        if score(found) <= 0:
            break
        left.remove(run)
        steps = _best(_of_steps(run, runs, material), score)[:_MOST_STEPS]
        results = _best(_of_results(run, quoted, material), score)[:_MOST_RESULTS]
        frame = _frame(run, steps, results, material)
        while (steps or results) and tokens(layout.body([], [*made.frames, frame], [])) > budget:
            (results or steps).pop()
            frame = _frame(run, steps, results, material)
        if steps or results:
            chosen.append(run)
            made.frames.append(frame)
            quoted |= {_quote(run.moves[place], material) for place, _ in results}
            for features in (found, *(features for _, features in steps + results)):
                made.totals.update(features)
    failed = {run.episode.id for run in chosen if run.standing < _DID_WELL}
    made.frames.sort(key=lambda frame: frame.episode.id in failed)
    return made


def _weighed_anew(material: Material) -> Material:
    """The question knows how rare its terms are in talk, and runs have none."""
    held = [episode.terms for episode in material.episodes.values()]
    uses = {term: sum(term in terms for terms in held) for term in material.question.weights}
    rarities = {term: math.log(1 + len(held) / (1 + times)) for term, times in uses.items()}
    mass = sum(weight * rarities[term] for term, weight in material.question.weights.items())
    return replace(material, question=structs.replace(material.question, rarities=rarities, mass=mass))


def _runs(material: Material) -> list[_Run]:
    rewards = [episode.reward for episode in material.episodes.values() if episode.reward is not None]
    low, high = min(rewards, default=0), max(rewards, default=0)
    found = []
    for episode in material.runs:
        calls = [passage for passage in material.passages[episode.id] if passage.voice is Source.TOOL]
        moves = [_move(passage) for passage in calls if not material.truth.withheld(passage.text)]
        standing = ((episode.reward or 0) - low) / (high - low) if high > low else float(high > 0)
        terms = words.topic(" ".join([episode.task, *(move.action for move in moves)]))
        found.append(_Run(episode, moves, standing, set(material.question.matched(terms))))
    return found


def _move(passage: Passage) -> _Move:
    action, _, result = passage.text.partition("\n")
    return _Move(shorten(action, _LONGEST_ACTION), one_line(result), str(passage.ref))


def _of_run(run: _Run, chosen: list[_Run], material: Material) -> Features:
    return {
        "run": 1.0,
        "run_closeness": material.closeness[run.episode.id],
        "run_reward": run.standing,
        "run_place": len(chosen) / 2,
        "run_new_terms": material.question.share(run.terms.difference(*(other.terms for other in chosen))),
        "run_new_steps": float(bool(run.verbs.difference(*(other.verbs for other in chosen)))),
        "run_length": math.log(1 + len(run.moves)) / 4,
    }


def _of_steps(run: _Run, runs: list[_Run], material: Material) -> dict[int, Features]:
    """By place. Searching shows as one verb used over and over; what got the task done is rare, and names the task."""
    uses, own = Counter(move.verb for move in run.moves), words.topic(run.episode.task)
    good = [other.verbs for other in runs if other is not run and other.standing >= _DID_WELL]
    found, last = {}, {move.action: place for place, move in enumerate(run.moves)}
    for place, move in enumerate(run.moves):
        terms, following = words.topic(move.action), run.moves[place + 1 : place + 2]
        found[place] = {
            "step": 1.0,
            "step_in_task": math.sqrt(material.question.share(terms)),
            "step_in_own_task": float(bool(terms & own)),
            "step_repeated": math.log(uses[move.verb]) / 2,
            "step_done_again": float(last[move.action] > place),
            "step_leads_on": float(any(uses[other.verb] < uses[move.verb] / 3 for other in following)),
            "step_late": (place + 1) / len(run.moves),
            "step_shared": sum(move.verb in verbs for verbs in good) / max(1, len(good)),
            "step_refused": float(move.refused),
            "step_reward": run.standing,
            "step_length": tokens(move.action) / 40,
        }
    return found


def _of_results(run: _Run, quoted: set[str], material: Material) -> dict[int, Features]:
    """What a step showed, where that is a refusal, or bears on the task in words that no action of the run has."""
    acted = words.topic(" ".join([run.episode.task, *(move.action for move in run.moves)]))
    found, seen = {}, set(quoted)
    for place, move in enumerate(run.moves):
        news = material.question.share(words.topic(move.result) - acted)
        if (news or move.refused) and (quote := _quote(move, material)) not in seen:
            seen.add(quote)
            found[place] = {"result": 1.0, "result_in_task": math.sqrt(news), "result_refused": float(move.refused)}
    return found


def _best(described: dict[int, Features], score: Score) -> list[tuple[int, Features]]:
    return sorted((pair for pair in described.items() if score(pair[1]) > 0), key=lambda pair: -score(pair[1]))


def _frame(
    run: _Run, steps: list[tuple[int, Features]], results: list[tuple[int, Features]], material: Material
) -> Frame:
    """The outcome comes first, so that nobody follows the steps of a run that failed."""
    made = layout.frame(run.episode, material)
    kept = {place for place, _ in steps}
    shown = [
        code(move.action) if place in kept else "…"
        for place, move in enumerate(run.moves)
        if place in kept or place == 0 or place - 1 in kept
    ]
    lines = [f"- Steps: {' → '.join(shown)} ({run.episode.ref})"] if kept else []
    for move in (run.moves[place] for place, _ in sorted(results, key=lambda pair: pair[0])):
        verb = "failed with" if move.refused else "showed"
        lines.append(f"- {code(move.action)} {verb} “{_quote(move, material)}” ({move.ref})")
    made.opening, made.closing = made.closing + lines, []
    return made


def _quote(move: _Move, material: Material) -> str:
    """The start of a refusal; otherwise the words around the one that tells most of the task."""
    said, acted = move.result.split(" "), words.topic(move.action)
    terms = () if move.refused else material.question.matched(words.topic(move.result) - acted)
    term = max(terms, key=lambda term: material.question.share({term}), default="")
    at = next((n for n, word in enumerate(said) if term[:-1] in word.casefold() and term in words.topic(word)), 0)
    start = max(0, at - _QUOTED_WORDS)
    return " ".join(said[start : start + 2 * _QUOTED_WORDS + 1])[:_LONGEST_QUOTE]
