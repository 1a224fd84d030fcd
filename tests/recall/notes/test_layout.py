import dataclasses
from itertools import permutations

import pytest
from msgspec.structs import replace

from carryforward.recall import finding
from carryforward.recall.notes import layout, lines
from tests.chats import chat

FIRST = "Always use integer cents for the money in invoices."
SECOND = "Never send invoices to customers from the staging server."


@pytest.fixture
def material(memory):
    memory.ingest([chat(1, f"{FIRST} {SECOND}")])
    return finding.material(memory._space, "invoices")


def rules(material):
    return [line for line in lines.candidates(material) if line.role is lines.LineRole.HOLDS]


def test_quotes_from_one_message_are_joined_in_its_order(material):
    for chosen in permutations(
        lines.placed(dataclasses.replace(line, role=lines.LineRole.SAID), material) for line in rules(material)
    ):
        assert f"“{FIRST} … {SECOND}”" in layout.body(chosen, [], [])


def test_quotes_whose_order_is_not_known_stay_apart(material):
    body = layout.body(rules(material), [], [])
    assert f"“{FIRST}”" in body
    assert f"“{SECOND}”" in body


@pytest.mark.parametrize("doubt", [{"carry_value": 0.3}, {"stands_alone": False}, {"text": "Should we use cents?"}])
def test_a_doubtful_entry_is_not_called_a_rule(material, doubt):
    material.matches.clear()
    material.truth.entries = {name: replace(one, key=None, **doubt) for name, one in material.truth.entries.items()}
    assert lines.candidates(material)
    assert rules(material) == []
