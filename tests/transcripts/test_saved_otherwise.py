"""Transcripts that have been through another tool, such as jq."""

import json

import pytest

from carryforward.errors import UnreadableError
from tests.transcripts import logs, others

SAMPLES = logs.samples() | others.samples("Use pnpm.", "Switching.")
JSON_FORMS = [form for form, text in SAMPLES.items() if text[0] in "[{"]


@pytest.mark.parametrize("form", JSON_FORMS)
@pytest.mark.parametrize("order", [sorted, reversed])
def test_the_order_of_keys_changes_nothing(form, order):
    text = SAMPLES[form]
    documents = text.splitlines() if text.endswith("}\n") else [text]
    reordered = (json.loads(one, object_hook=lambda keys: {key: keys[key] for key in order(keys)}) for one in documents)
    assert logs.turns(logs.read(logs.jsonl(*reordered))) == logs.turns(logs.read(text))


def test_a_log_that_was_made_into_one_list_is_refused_with_the_way_back():
    with pytest.raises(UnreadableError, match="one record a line"):
        logs.read(json.dumps([json.loads(line) for line in SAMPLES["codex"].splitlines()]))
