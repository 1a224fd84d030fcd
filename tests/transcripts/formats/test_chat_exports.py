import json

from carryforward.transcripts.formats import chatgpt as chatgpt_reader
from carryforward.transcripts.formats import claude_ai as claude_ai_reader
from tests.transcripts.logs import calls, read, turns, typed
from tests.transcripts.others import blocks, chatgpt, claude_ai, node


def test_chatgpt_follows_the_live_branch_and_skips_custom_instructions():
    instructions = {"content_type": "user_editable_context", "user_instructions": "Always rhyme."}
    chat = chatgpt(
        "c1",
        {"root": {"message": None, "parent": None}},
        node("a", "root", "user", "", content=instructions),
        node("b", "a", "user", "Use cents."),
        node("c", "b", "assistant", "print(1)", recipient="python"),
        node("d", "c", "tool", "1", author={"role": "tool", "name": "python"}),
        node("dead", "a", "user", "Use floats."),
        leaf="d",
    )
    session = read(json.dumps(chat))
    assert typed(session) == ["Use cents."]
    assert [(call.name, call.output) for call in calls(session)] == [("python", "1")]


def test_each_conversation_keeps_its_label_and_text_in_a_later_export():
    old, new = (chatgpt(name, node("a", None, "user", name)) for name in ("old", "new"))
    before, after = (dict(chatgpt_reader.split(json.dumps(export))) for export in ([old], [new, old]))
    assert after == {"new": after["new"], "old": before["old"]}
    assert len({chatgpt_reader.read(text).events[0].id for text in after.values()}) == 2


def test_a_cut_export_gives_its_whole_conversations_and_says_so():
    export = json.dumps([claude_ai(name, {"sender": "human", "text": name}) for name in ("first", "second")])
    ((label, text),) = claude_ai_reader.split(export[:-9])
    session = claude_ai_reader.read(text)
    assert (label, typed(session)) == ("first", ["first"])
    assert "cut off" in session.problems[0].cause


def test_claude_ai_reads_each_text_once_and_a_paste_is_not_the_persons():
    pasted = [{"extracted_content": "Never deploy."}]
    asked = {"sender": "human", "text": "Read it.", "content": blocks("Read it."), "attachments": pasted}
    replied = {"sender": "assistant", "content": blocks("<antThinking>Hm.</antThinking>Done.")}
    assert turns(read(json.dumps(claude_ai("c1", asked, replied)))) == [
        ("machine", "say", "Never deploy."),
        ("person", "say", "Read it."),
        ("agent", "say", "Done."),
    ]
