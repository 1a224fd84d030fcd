import json

from carryforward.transcripts.jsontext import CUT_OFF, json_document, json_lines

DOCUMENT = {"id": 1, "messages": [{"a": "]}"}, {"b": [1, True, None, "é"]}], "after": 2}


def test_items_know_their_lines():
    document = json_document('{"id": 1, "messages": [\n{"a":\n1},\n\n{"b": 2}], "after": 2}', "messages")
    assert [(item.value, item.line, item.end_line) for item in document.items] == [({"a": 1}, 2, 3), ({"b": 2}, 5, 5)]
    assert document.fields == {"id": 1, "after": 2}


def test_a_document_cut_anywhere_gives_whole_items_and_says_that_it_is_cut():
    text = json.dumps(DOCUMENT, indent=2)
    counts = set()
    for end in range(1, len(text)):
        document = json_document(text[:end], "messages")
        counts.add(len(document.items))
        assert [item.value for item in document.items] == DOCUMENT["messages"][: len(document.items)]
        assert [problem.cause for problem in document.problems] == [CUT_OFF]
    assert counts == {0, 1, 2}


def test_a_line_cut_anywhere_is_said_to_be_cut():
    line = json.dumps(DOCUMENT)
    for end in range(1, len(line)):
        problems = []
        assert list(json_lines("{}\n" + line[:end], problems)) == [(1, {})]
        assert [(problem.cause, problem.line) for problem in problems] == [(CUT_OFF, 2)]


def test_a_broken_item_costs_only_itself():
    text = json.dumps([{"a": 1}, {"b": {"c": 2}}, {"d": 3}], indent=2).replace('"c":', '"c"')
    document = json_document(text)
    assert [(item.value, item.line) for item in document.items] == [({"a": 1}, 2), ({"d": 3}, 10)]
    assert [(problem.line, "not valid JSON" in problem.cause) for problem in document.problems] == [(7, True)]


def test_half_an_emoji_becomes_a_character_that_can_be_stored():
    record = r'{"a": "\ud83d \ud83d\ude00 \\ud83d"}'
    expected = {"a": "\ufffd 😀 \\ud83d"}
    assert list(json_lines(record, [])) == [(1, expected)]
    assert json_document(f"[{record}]").items[0].value == expected


def test_a_unicode_line_separator_does_not_end_a_line():
    assert list(json_lines('{"a": "x\u2028y"}\n{}', [])) == [(1, {"a": "x\u2028y"}), (2, {})]


def test_endless_nesting_is_a_problem():
    assert "nested" in json_document("[" * 100_000).problems[0].cause
