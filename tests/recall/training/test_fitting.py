import random

import pytest

from carryforward.recall.training.fitting import Trial, from_records, stepped
from carryforward.recall.training.verdict import is_held_back, wins

OLD = {"fix": 0.0, "chatter": 1.0, "unseen": 0.7}


def trials(reward, seed=0, number=120):
    chance = random.Random(seed)
    notes = [{"fix": chance.randint(0, 4), "chatter": chance.randint(0, 4)} for _ in range(number)]
    return [Trial(f"task {n}", note, reward(f"task {n}", note) + chance.gauss(0, 1)) for n, note in enumerate(notes)]


def helped_by_fixes(task, note):
    return note["fix"] - note["chatter"] / 2


def test_weights_move_toward_what_was_rewarded_and_win():
    new, verdict = from_records(OLD, trials(helped_by_fixes))
    assert new == {"fix": 1.0, "chatter": pytest.approx(0.5, abs=0.15), "unseen": 0.7}
    assert verdict.won
    assert verdict.before < 0 < verdict.after
    assert verdict.tasks + verdict.held_back == 120


def test_noise_seldom_wins():
    assert sum(from_records(OLD, trials(lambda *_: 0, seed))[1].won for seed in range(60)) <= 3


def test_what_holds_only_on_the_tasks_trained_on_does_not_win():
    new, verdict = from_records(OLD, trials(lambda task, note: note["fix"] * (-1 if is_held_back(task) else 1)))
    assert new["fix"] == 1.0
    assert not verdict.won


def test_an_easy_task_earns_its_notes_no_credit():
    """Across tasks more chatter goes with more reward, and within each task with less."""
    tried = [Trial(f"t{ease}", {"chatter": ease + more}, ease - more / 10) for ease in range(10) for more in (0, 1)]
    assert stepped(OLD, tried)["chatter"] < OLD["chatter"]


@pytest.mark.parametrize("reward", [0, 0.1, 1e308])
def test_equal_rewards_change_nothing(reward):
    new, verdict = from_records(OLD, [Trial(one.task, one.features, reward) for one in trials(helped_by_fixes)])
    assert (new, verdict.won) == (OLD, False)


def test_a_win_takes_enough_tasks_and_a_steady_gain():
    assert wins([0.1] * 8)
    assert not wins([1.0] * 7)
    assert not wins([0.0] * 30)
    assert not wins([1.0] + [0.0] * 29)
