"""The benchmark's players and memories, in a kitchen of our own, since ALFWorld takes minutes to build."""

from functools import partial

from benchmarks.household import __main__ as household
from benchmarks.household import memories
from benchmarks.household.games import MOST_STEPS, Game, Turn
from carryforward.distill.providers.model import Reply
from carryforward.recall.notes import curators

PLACES = ["bin 1", "rack 1", "larder 1", "tray 1", "oven 1"]


class Kitchen(Game):
    def __init__(self, thing):
        self.thing = thing

    def after(self, history):
        thing = f"{self.thing} 1"
        here, at, baked = "", "larder 1", False
        for command in history:
            verb = command.split()[0]
            here = command[6:] if verb == "go" else here
            at = {"take": "hand", "put": here}.get(verb, at)
            baked |= verb == "bake"
        commands = [f"go to {place}" for place in PLACES] + [f"take {thing} from {here}"] * (at == here)
        if at == "hand":
            commands += [f"put {thing} on {here}"] + [f"bake {thing} with oven 1"] * (here == "oven 1")
        opening = f"Around you: {', '.join(PLACES)}.\nYour task is to: put a warm {self.thing} on the tray."
        return Turn("Done." if history else opening, commands, baked and at == "tray 1")


def test_the_fixed_executor_explores_without_a_note_and_follows_one():
    alone = household.play(Kitchen("bun"), "")
    told = household.play(Kitchen("bun"), "`take bun 2 from larder 3` → `bake pie 1 with oven 1`")
    assert alone.won
    assert told.won
    assert len(told.steps) == 6 < len(alone.steps)


def test_each_memory_is_played_and_no_episodes_is_no_memory(memory):
    space = memory._space
    household.remember(space, [Kitchen("pie")], household.play, None)
    advisors = memories.advisors(space, curators.extractive(space))
    scores = household.measure(space, [Kitchen("bun")], advisors, household.play, None)
    steps = {name.strip(): rows[0][1] for name, rows in scores.items()}
    assert steps.pop("no episodes") == steps["no memory"]
    assert steps.pop("no memory") > max(steps.values())


class Dawdler:
    def ask(self, prompt, schema=None):
        return Reply('{"lines": []}' if schema else "Let me think.\nI will go to rack 1.", 10, 1)


def test_a_models_tokens_are_counted_as_executor_and_as_curator(memory):
    household.remember(memory._space, [Kitchen("pie")], household.play, None)
    curator, playing = memories.Metered(Dawdler()), partial(household.play, model=memories.Metered(Dawdler()))
    assert playing(Kitchen("bun"), "").steps[0][0] == "go to rack 1"
    advisors = memories.advisors(memory._space, household.Written(curator))
    scores = household.measure(memory._space, [Kitchen("bun")], advisors, playing, curator)
    assert scores["read-time notes"] == [(False, MOST_STEPS, 0, 11 * MOST_STEPS, 11, 11 * MOST_STEPS + 11)]
