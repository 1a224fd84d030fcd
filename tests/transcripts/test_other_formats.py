"""What holds for every format of the editors, chat sites and text exports."""

import json
import random

import pytest

from carryforward.decoding import decode
from carryforward.errors import UnreadableError
from carryforward.transcripts.registry import Bundle, reader_for, readers
from tests.transcripts import logs
from tests.transcripts.logs import BRIEF, turns, typed
from tests.transcripts.others import samples

PROMPT, REPLY = "Use pnpm, café ✓.", "Switching."
SAMPLES = samples(PROMPT, REPLY)
ODD_VALUES = (None, 7, -1, "", "x", [], {}, [None, 1, [{}]], {"type": [], "text": {}}, True)


def parts(text, reader=None):
    reader = reader or reader_for(text)
    texts = [part for _, part in reader.split(text)] if isinstance(reader, Bundle) else [text]
    return [(part, reader.read(part)) for part in texts]


@pytest.mark.parametrize("form", SAMPLES)
@pytest.mark.parametrize("saved", [str.encode, lambda text: ("\n" + text).replace("\n", "\r\n").encode("utf-16")])
def test_each_form_gives_the_same_turns_on_lines_that_hold_them(form, saved):
    ((text, session),) = parts(decode(saved(SAMPLES[form])))
    assert (session.format, session.problems) == (form.split()[0], [])
    assert turns(session) == [("person", "say", PROMPT), ("agent", "say", REPLY)]
    assert len({event.id for event in session.events} - {""}) == 2
    for event in session.events:
        assert event.words in "\n".join(text.split("\n")[event.line - 1 : event.end_line])


@pytest.mark.parametrize("form", SAMPLES)
def test_our_own_brief_is_nobodys_words(form):
    brief = BRIEF.replace("\n", " ")
    ((_, session),) = parts(samples(f"{brief} Go on.", f"{brief} Going.")[form])
    assert [event.text for event in session.events] == ["Go on.", "Going."]


@pytest.mark.parametrize("form", SAMPLES)
def test_a_transcript_that_quotes_the_format_keeps_its_own_reader(form):
    for host, text in logs.samples(SAMPLES[form], SAMPLES[form]).items():
        assert host.split()[0] == reader_for(text).NAME


@pytest.mark.parametrize(
    "text",
    [
        "# Shop\n\n> A small shop.  \n> Try it.  \n\n#### Install  \n\n● one\n● two\n",
        "# Formats\n\nSpecStory writes:\n\n_**User**_\n\nhello\n\n---\n\n**User**\n\nhello\n",
        '{"name": "shop", "mapping": {"a": 1}, "requests": [{"url": "/"}]}',
    ],
)
def test_an_ordinary_file_is_claimed_by_no_reader(text):
    with pytest.raises(UnreadableError):
        reader_for(text)


@pytest.mark.parametrize("form", SAMPLES)
def test_a_cut_anywhere_loses_only_what_comes_after(form):
    text, reader = SAMPLES[form], readers()[form.split()[0]]
    for end in range(len(text)):
        for _, session in parts(text[:end], reader):
            assert len(typed(session)) <= 1
    if form not in ("copilot-chat document", "copilot-chat patches", "chatgpt", "claude-ai"):  # one record holds both
        assert typed(parts(text[: text.index(REPLY) + 3], reader)[0][1]) == [PROMPT]


def spoiled(value, chance):
    if chance.random() < 0.12:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {name: spoiled(inner, chance) for name, inner in value.items()}
    return [spoiled(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize("form", [form for form, text in SAMPLES.items() if text[0] in "[{"])
def test_values_of_the_wrong_type_never_raise(form):
    text, reader, chance = SAMPLES[form], readers()[form.split()[0]], random.Random(1)
    records = [json.loads(text)] if text[1] == "\n" else [json.loads(line) for line in text.splitlines()]
    for _ in range(200):
        for _, session in parts("\n".join(json.dumps(spoiled(record, chance)) for record in records), reader):
            assert all(isinstance(event.text, str) for event in session.events)


@pytest.mark.parametrize(("code", "failed"), [(0, False), (3, True)])
def test_a_command_that_copilot_calls_a_success_may_have_failed(code, failed):
    begun = {"toolCallId": "1", "toolName": "bash", "arguments": {"command": "make"}}
    ended = begun | {"success": True, "result": {"content": f"out\n<shellId: 0 completed with exit code {code}>"}}
    records = {"type": "tool.execution_start", "data": begun}, {"type": "tool.execution_complete", "data": ended}
    (event,) = readers()["copilot-cli"].read("\n".join(map(json.dumps, records))).events
    assert (event.call.output, event.call.failed) == ("out", failed)
