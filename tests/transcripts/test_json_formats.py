"""What holds for every JSON format, whatever happened to the file."""

import json

import pytest

from carryforward.decoding import decode
from carryforward.errors import UnreadableError
from carryforward.transcripts.jsontext import CUT_OFF, HEAD
from carryforward.transcripts.registry import reader_for
from tests.transcripts.logs import BRIEF, calls, read, samples, turns, typed

PROMPT = "Use pnpm, café ✓."
TURNS = [("person", "say", PROMPT), ("agent", "call", ""), ("agent", "say", "Switching.")]
FORMS = list(samples())
LINE_FORMS = [form for form in FORMS if "document" not in form]
ODD_VALUES = (None, 7, "", [], {}, [None, 1, [{}]], {"type": [], "text": {}}, 1e400, True)


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_turns(form):
    session = read(samples()[form])
    assert (session.format, turns(session), session.problems) == (form.split()[0], TURNS, [])
    assert [(call.command, call.shell, call.failed) for call in calls(session)] == [("ls", True, True)]


@pytest.mark.parametrize("form", FORMS)
def test_an_events_lines_hold_its_words(form):
    text = samples("First.", "Second.")[form]
    for event in read(text).events:
        assert event.words in "\n".join(text.split("\n")[event.line - 1 : event.end_line])


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_encoding_and_line_ends_change_nothing(form, encoding):
    text = samples()[form]
    assert read(decode(text.replace("\n", "\r\n").encode(encoding))) == read(text)


@pytest.mark.parametrize("form", FORMS)
def test_blank_lines_change_nothing(form):
    session = read("\n \n" + samples()[form].replace("\n", "\n\n"))
    assert (turns(session), session.problems) == (TURNS, [])


@pytest.mark.parametrize("form", FORMS)
def test_a_file_cut_in_its_last_message_keeps_the_rest_and_says_so(form):
    text = samples()[form]
    cut = text[: text.rindex("Switching") + 3]
    session = read(cut)
    assert typed(session) == [PROMPT]
    assert [(problem.cause, problem.line) for problem in session.problems] == [(CUT_OFF, cut.count("\n") + 1)]


@pytest.mark.parametrize("form", LINE_FORMS)
@pytest.mark.parametrize("broken", ['{"half": "a li', "not JSON", "[1, 2]", "null", '{"message":' * 5000])
def test_a_broken_first_line_is_reported_and_the_rest_is_read(form, broken):
    session = read(f"{broken}\n{samples()[form]}")
    assert turns(session) == TURNS
    assert [problem.line for problem in session.problems] == [1]


@pytest.mark.parametrize("form", FORMS)
def test_a_prompt_longer_than_the_head_is_recognised(form):
    prompt = "x" * 2 * HEAD
    assert typed(read(samples(prompt)[form])) == [prompt]


@pytest.mark.parametrize("form", FORMS)
def test_our_own_brief_is_nobodys_words(form):
    assert turns(read(samples(f"{BRIEF}\n{PROMPT}", f"Switching.\n{BRIEF}")[form])) == TURNS


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("quoted", FORMS)
def test_a_pasted_transcript_does_not_change_the_format(form, quoted):
    assert form.split()[0] == reader_for(samples(samples()[quoted])[form]).NAME


@pytest.mark.parametrize("form", [form for form in FORMS if form not in LINE_FORMS])
@pytest.mark.parametrize(("above", "below"), [("```json\n", "\n```\n"), ("// saved today\n", "")])
def test_a_fence_or_a_comment_around_a_document_changes_nothing(form, above, below):
    session = read(above + samples()[form] + below)
    assert (session.format, turns(session), session.problems) == (form.split()[0], TURNS, [])


def with_one_value_replaced(value):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        for other in (*ODD_VALUES, *with_one_value_replaced(child)):
            changed = value.copy()
            changed[key] = other
            yield changed


@pytest.mark.parametrize("form", FORMS)
def test_a_value_of_the_wrong_type_anywhere_still_gives_well_formed_events(form):
    text = samples()[form]
    reader, is_lines = reader_for(text), form in LINE_FORMS
    whole = [json.loads(line) for line in text.splitlines()] if is_lines else json.loads(text)
    for changed in with_one_value_replaced(whole):
        session = reader.read("\n".join(map(json.dumps, changed)) if is_lines else json.dumps(changed))
        assert isinstance(session.id + session.cwd, str)
        assert all(isinstance(event.words + event.id, str) and event.line <= event.end_line for event in session.events)


@pytest.mark.parametrize("text", ["", " \n", '{"name": "shop", "role": "library"}', "[1, 2]", "Dear diary"])
def test_what_is_no_transcript_is_refused(text):
    with pytest.raises(UnreadableError):
        reader_for(text)
