import pytest

from carryforward.distill.providers.asking import json_in

ANSWER = '{"quote": "Strip </think> from it."}'


@pytest.mark.parametrize("around", ["JSON", "For {x}:\n```json\nJSON\n```", "Here: JSON, and {more}."])
def test_a_closing_tag_in_a_quote_is_not_the_end_of_thinking(around):
    assert json_in(around.replace("JSON", ANSWER)) == {"quote": "Strip </think> from it."}


@pytest.mark.parametrize("thinking", ["<think>Say {x}.</think>", "Say {x}.\n</think>\n"])
def test_thinking_is_passed_over(thinking):
    assert json_in(thinking + '{"a": 1}') == {"a": 1}


@pytest.mark.parametrize("reply", ["Sorry.", '{"a": ', '{"a": ' * 100_000, '{"a": ' + "9" * 5000 + "}"], ids=range(4))
def test_any_other_reply_is_a_value_error(reply):
    with pytest.raises(ValueError, match="JSON"):
        json_in(reply)
