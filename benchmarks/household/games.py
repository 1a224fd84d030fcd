"""The real games, on ALFWorld's own engine."""

import gc
import json
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, Protocol

from carryforward.text import tokens

MOST_STEPS = 50
_ONE_ENGINE = threading.Lock()
_TASK = "Your task is to: "


class Turn(NamedTuple):
    observation: str
    commands: list[str]
    won: bool


class Player(Protocol):
    def act(self, observation: str, commands: list[str]) -> str: ...


@dataclass
class Play:
    steps: list[tuple[str, str]] = field(default_factory=list)  # each command, and what came of it
    won: bool = False
    tokens: int = 0  # of the game's own text and the commands, each counted once

    @property
    def reward(self) -> float:
        """For training: a win is worth 0.5 to 1, and more the sooner it comes."""
        return self.won * (1 - len(self.steps) / (2 * MOST_STEPS))


class Game:
    """The games have no chance in them, so the engine is only asked about moves that no earlier play made."""

    def __init__(self, file: Path) -> None:
        self.file = file
        self._seen: dict[tuple[str, ...], Turn] = {}

    @property
    def task(self) -> str:
        return self.after(()).observation.partition(_TASK)[2].strip()

    def after(self, history: tuple[str, ...]) -> Turn:
        with _ONE_ENGINE:
            if history not in self._seen:
                self._seen[history] = _engine().after(self.file, history)
        return self._seen[history]

    def play(self, player: Callable[[str, str], Player]) -> Play:
        """`player` makes one from the task and the opening."""
        history: tuple[str, ...] = ()
        turn = self.after(history)
        playing, made = player(self.task, turn.observation), Play(tokens=tokens(turn.observation))
        while not turn.won and len(history) < MOST_STEPS:
            history += (playing.act(turn.observation, turn.commands),)
            turn = self.after(history)
            made.steps.append((history[-1], turn.observation))
            made.tokens += tokens(history[-1]) + tokens(turn.observation)
        made.won = turn.won
        return made


def solvable(data: Path, split: str, most: int | None = None) -> list[Game]:
    """In one shuffled order, so that the first few are of every kind."""
    files = sorted(data.glob(f"**/{split}/*/*/game.tw-pddl"))
    files = [file for file in files if json.loads(file.read_bytes()).get("solvable")]
    if not files:
        raise SystemExit(f"{data} holds no solvable games under a folder {split}.")
    random.Random(0).shuffle(files)
    return [Game(file) for file in files[:most]]


class _Engine:
    def __init__(self) -> None:
        try:
            import textworld
            from alfworld.agents.environment.alfred_tw_env import AlfredDemangler
            from textworld.envs.pddl import PddlEnv
        except ImportError:
            raise SystemExit("This needs ALFWorld: pip install alfworld==0.4.2") from None
        _speed_up()
        self.env = AlfredDemangler(PddlEnv(textworld.EnvInfos(won=True, admissible_commands=True)))
        self.at: tuple[Path, tuple[str, ...]] | None = None

    def after(self, file: Path, history: tuple[str, ...]) -> Turn:
        if history and self.at == (file, history[:-1]):
            state = self.env.step(history[-1])[0]
        else:
            if not self.at or self.at[0] != file:
                self.env.load(str(file))
            state = self.env.reset()
            for command in history:
                state = self.env.step(command)[0]
        self.at = file, history
        return Turn(state.feedback, state.admissible_commands, bool(state.won))


_engine = cache(_Engine)


def _speed_up() -> None:
    """The engine parses and copies the same things at every step, and compiles each game four times."""
    import fast_downward
    from textworld.envs.pddl import textgen
    from textworld.logic import Rule

    gc.set_threshold(50_000)
    compiled = lru_cache(64)(fast_downward.pddl2sas)
    fast_downward.pddl2sas = lambda domain, problem, **_: compiled(domain, problem)  # the rest is for its planner
    textgen._PARSER.parse = cache(textgen._PARSER.parse)
    Rule.parse_conjunctive_query = staticmethod(cache(Rule.parse_conjunctive_query))
    textgen.copy_context = lambda c: c | {"variables": dict(c["variables"]), "mapping": dict(c["mapping"])}
