"""Who plays a game: a fixed procedure, or a model."""

import re
from dataclasses import dataclass, field

from carryforward.distill.providers.model import Model

_THING = re.compile(r"\b([a-z]+) \d+\b")  # "mug 1"
_TREATMENT = re.compile(r"\b([a-z]+) [a-z]+ \d+ with ([a-z]+) \d+")  # "heat mug 1 with microwave 1"
_CLAUSE_END = re.compile(r"[\n→]")
_PUTS = ("put ", "move ")

PROMPT = """\
You are in a house, and have a task. Answer with the next command alone, copied from the list.

{advice}

{history}

Commands:
{commands}
"""


class Fixed:
    """Follows a note, and otherwise explores. It has no model, so its figures are not comparable with published ones.

    It knows how to fetch what the task names and to bring it to the place that the task names. It knows nothing of
    where things are kept, or what a sink is for. From any text that it is given it reads two things: places that share
    a clause with the thing that it seeks, and commands of the form "VERB thing with place".
    """

    def __init__(self, task: str, opening: str, advice: str) -> None:
        self.words = re.findall(r"[a-z]+", task.lower())
        self.places = [found[0] for found in _THING.finditer(opening)]
        kinds = {_kind(place) for place in self.places}
        self.goal = next((p for word in reversed(self.words) for p in self.places if _kind(p) == word), "")
        self.clauses = [_THING.findall(clause) for clause in _CLAUSE_END.split(advice)]
        known = [pair for pair in dict.fromkeys(_TREATMENT.findall(advice)) if pair[1] in kinds]
        self.recipes = sorted(known, key=lambda pair: pair[0] not in self.words)
        self.recipe = self.recipes.pop(0) if self.recipes else None
        self.here = self.held = ""
        self.visited: set[str] = set()
        self.tried: set[str] = set()
        self.delivered: set[str] = set()
        self.stuck = False  # it delivered the thing, and that was not enough

    def act(self, observation: str, commands: list[str]) -> str:
        opened = next((command for command in commands if command == f"open {self.here}"), None)
        return opened or (self._carry(commands) if self.held else self._fetch(commands))

    def _fetch(self, commands: list[str]) -> str:
        for command in commands:
            thing = command.removeprefix("take ").partition(" from ")[0]
            if command.startswith("take ") and _kind(thing) in self.words and thing not in self.delivered:
                self.held = thing
                self.visited.discard(self.here)  # there may be another
                return command
        return self._explore()

    def _carry(self, commands: list[str]) -> str:
        for command in commands:
            if command.startswith("use ") and _kind(command[4:]) in self.words:
                return command
            treatment = _TREATMENT.fullmatch(command)
            if treatment and command not in self.tried and (self.stuck or treatment.groups() == self.recipe):
                self.tried.add(command)
                self.recipe, self.stuck = None, False
                return command
        if self.recipe:
            place = next(place for place in self.places if _kind(place) == self.recipe[1])
            if place != self.here:
                return self._go(place)
            self.recipe = None  # it does not apply to this thing
        if self.stuck or not self.goal:
            return self._explore()
        put = next((command for command in commands if command.startswith(_PUTS)), None)
        if self.here != self.goal or not put:
            return self._go(self.goal)
        if "two" in self.words:
            self.delivered.add(self.held)
        else:  # if the game goes on, it takes the thing back and tries something else
            self.recipe = self.recipes.pop(0) if self.recipes else None
            self.stuck = not self.recipe
            self.visited.clear()
        self.held = ""
        return put

    def _explore(self) -> str:
        """First where the advice saw what it seeks, then one place of each kind, then the rest."""
        seen = [kind for clause in self.clauses if self._names_the_sought(clause) for kind in clause]
        left = [place for place in self.places if place not in self.visited and place != self.here]
        if not left:
            self.visited.clear()
            left = self.places

        def turn(place: str) -> tuple[bool, int, int]:
            kind = _kind(place)
            return kind not in seen, sum(_kind(other) == kind for other in self.visited), -seen.count(kind)

        return self._go(min(left, key=turn))

    def _names_the_sought(self, clause: list[str]) -> bool:
        places = {_kind(place) for place in self.places}
        return any(kind in self.words and kind not in places and kind != _kind(self.held) for kind in clause)

    def _go(self, place: str) -> str:
        self.here = place
        self.visited.add(place)
        return f"go to {place}"


@dataclass
class Asking:
    """Any Model. An answer that is no command wastes the step."""

    model: Model
    advice: str
    history: list[str] = field(default_factory=list)

    def act(self, observation: str, commands: list[str]) -> str:
        self.history.append(observation)
        prompt = PROMPT.format(advice=self.advice, history="\n".join(self.history), commands="\n".join(commands))
        answer = self.model.ask(prompt).text.strip().rpartition("\n")[2].lower()
        named = [command for command in commands if re.search(rf"\b{re.escape(command)}\b", answer)]
        command = max(named, key=len, default=answer)
        self.history.append(f"> {command}")
        return command


def _kind(thing: str) -> str:
    return thing.partition(" ")[0]
