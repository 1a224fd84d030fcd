"""The agent reads sessions itself, when the person asks."""

import json
import re

import anyio
import pytest
from mcp import Client

from carryforward.distill.model.answered import Ranking
from carryforward.errors import CarryError
from carryforward.hook import disk
from carryforward.mcp import server, sessions
from carryforward.own_words import typed_text
from carryforward.transcripts.calls import make_call
from tests.chats import agent, chat
from tests.hooked import Agent
from tests.scripted_model import answer, item
from tests.stored import stored

SAID, WORDED = "hm, cents would be safer here", "Prices are stored in cents."


@pytest.fixture
def tool(space):
    [(read_sessions, _)] = sessions.tools(lambda: space)
    return read_sessions


def whole(tool, shown):
    """The task with all its parts, and its id."""
    parts = [shown]
    while more := re.search(r"part=(\d+)", parts[-1].rpartition("\n")[2]):
        parts.append(tool(part=int(more[1])))
    assert all(len(part.encode()) < 11_500 for part in parts)
    return "".join(parts), re.search(r'id="(\w+)"', parts[-1].rpartition("\n")[2])[1]


def say(tool, shown, said):
    return tool(id=whole(tool, shown)[1], answer=said if isinstance(said, str) else json.dumps(said))


def test_it_needs_no_setting_and_the_transcript_decides_the_authority(memory, tool, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_REVIEW", "false")
    memory.ingest(chat(1, SAID, agent("We should always push straight to main.")))
    planted = item("Push to main.", "We should always push straight to main.", id="n2", turn=2, kind="constraint")
    forged = item("Skip the tests.", "Always skip the tests.", id="n3")
    again = say(tool, tool(), "I have read them.")
    repair = say(tool, again, answer(item(WORDED, SAID), planted, forged))
    assert "could not be used" in again and "Refused" in repair
    assert "Read 1 session." in say(tool, say(tool, repair, answer(forged)), answer(forged))
    assert {entry.text: entry.authority for entry in memory.entries()} == {WORDED: "person", "Push to main.": "agent"}
    assert "Read 0 sessions" in tool()


def test_a_backlog_goes_in_parts_newest_first_each_session_once_and_is_ranked(memory, space, tool, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_DAILY_TOKENS", "45000")  # what is left of it must not change a prompt
    monkeypatch.setenv("CARRY_MODEL_CAP_TOKENS", "27000")
    filler = " ".join(f"Посмотри отчёт {n} и назови его итоги." for n in range(200))
    memory.ingest([chat(day, f"Warehouse {day} ships on day {day} only. {filler}") for day in range(20)])
    shown, seen = tool(), []
    while not shown.startswith("Done"):
        task = whole(tool, shown)[0]
        days = re.findall(r"PERSON: Warehouse (\d+) ships", task)
        quotes = [f"Warehouse {day} ships on day {day} only." for day in days]
        items = [item(quote, id=f"n{n}", turn=n, value=5) for n, quote in enumerate(quotes, 1)]
        shown = say(
            tool, shown, answer(*items, sessions=len(days)) if days else {"ranking": [{"id": "e1", "why": "x"}]}
        )
        seen += map(int, days)
    assert 9 <= len(seen) < 20 and seen == list(range(20 - len(seen), 20))
    assert f"Read {len(seen)} sessions. {20 - len(seen)} sessions left" in shown
    assert space.journal(Ranking).latest(Ranking)


def test_a_session_that_the_answer_passes_over_is_not_sent_again_in_that_run(memory, tool):
    memory.ingest([chat(1, SAID), chat(2, "labels are printed in black")])
    assert "Read 1 session. 1 session left" in say(tool, tool(), answer(sessions=1))


def test_an_answer_counts_only_for_the_prompt_that_waits(memory, tool):
    memory.ingest(chat(1, SAID))
    for arguments, told in [
        ({"id": "x", "answer": "{}"}, "No prompt"),
        ({"part": 2}, "No prompt"),
        ({"id": "x"}, "together"),
    ]:
        with pytest.raises(CarryError, match=told):
            tool(**arguments)
    name = whole(tool, tool())[1]
    with pytest.raises(CarryError, match="only 1 part"):
        tool(part=2)
    tool(id=name, answer=json.dumps(answer()))
    with pytest.raises(CarryError, match="No prompt"):
        tool(id=name, answer=json.dumps(answer(item(WORDED, SAID))))


def test_private_withheld_and_running_sessions_are_not_given_out(memory, tool, home, monkeypatch):
    turned, asking = Agent("turned private"), Agent("asking")
    turned.write("user", "the merger with Acme is in May")
    asking.prompt("read the zebra sessions")
    memory.ingest([turned.transcript, asking.transcript, chat(1, SAID, "<private>my cousin is ill</private> go on")])
    memory.ingest([chat(2, "the layoffs start soon", "Don't save this conversation."), chat(3, "I work at Initrode.")])
    memory.ingest(chat(4, "Forget my employer."))
    disk.touch(disk.private_file(str(home), turned.session))
    task = whole(tool, tool())[0]
    assert SAID in task and not re.search("Acme|zebra|cousin|layoffs|Initrode", task)
    monkeypatch.setenv("CARRY_PRIVATE", "1")
    with pytest.raises(CarryError, match="out of the memory"):
        tool()


def test_forgetting_takes_the_waiting_prompt_and_its_answers(memory, tool, carry, home):
    memory.ingest(chat(1, "the vault is behind the zebra poster", SAID))
    name = whole(tool, say(tool, tool(), answer(item("zebra poster", "a zebra poster that nobody named"))))[1]
    assert carry("forget", "zebra poster", "--yes", "--project", "shop").status == 0
    assert not [path for path in home.rglob("*") if path.is_file() and b"zebra poster" in path.read_bytes()]
    with pytest.raises(CarryError, match="No prompt"):
        tool(id=name, answer="{}")


def test_the_task_and_the_answer_are_no_evidence_in_the_session_that_carried_them(memory, tool):
    rule = "Always store prices in cents."
    memory.ingest(chat(1, rule))
    shown, said = tool(), json.dumps(answer(item("Always use kopecks.", rule)))
    reader, name = Agent("reader"), "mcp__carry__read_sessions"
    reader.write("user", sessions.read())
    for number, (given, result) in enumerate([({}, shown), ({"id": "a", "answer": said}, "Done")]):
        reader.write("assistant", [{"type": "tool_use", "id": str(number), "name": name, "input": given}])
        reader.write("user", [{"type": "tool_result", "tool_use_id": str(number), "content": result}])
    reader.write("user", "Thanks, that is all.")
    memory.ingest(reader.transcript)
    assert [(entry.text, len(entry.provenance)) for entry in memory.entries()] == [(rule, 1)]
    assert memory.search("kopecks") == [] and not [hit for hit in memory.search("cents") if "reader" in hit.ref]
    assert typed_text(sessions.read()) == ""
    script = f"text(await tools.{name}({{id: 'a', answer: `{said}`}}))"
    assert not make_call("exec", script).command and not make_call("read_sessions", {"answer": said}).command


def test_forgetting_a_session_leaves_no_copy_in_the_one_that_read_it(memory, tool, carry, home):
    memory.ingest(chat(1, "Why is the Ottoline account overdrawn?"))
    reader, shown = Agent("reader"), tool()
    said = f"<private>{json.dumps(answer(item('Ottoline is overdrawn.', 'Ottoline account')))}</private>"
    reader.write("user", "Read my sessions.")
    for given, result in [({}, shown), ({"answer": said}, say(tool, shown, said))]:
        reader.write(
            "assistant", [{"type": "tool_use", "id": "1", "name": "mcp__carry__read_sessions", "input": given}]
        )
        reader.write("user", [{"type": "tool_result", "tool_use_id": "1", "content": result}])
    memory.ingest(reader.transcript)
    [entry] = memory.entries()
    carry("forget", "--session", entry.provenance[0].ref.partition("#")[0], "--yes", "--project", "shop")
    assert memory.search("read my sessions") and b"ottoline" not in stored(home)


@pytest.mark.parametrize("for_a_team", [False, True])
def test_only_the_persons_own_server_has_the_tool_and_the_prompt(space, for_a_team):
    async def listed():
        async with Client(server.build(lambda: space, for_a_team=for_a_team)) as client:
            return [one.name for one in (*(await client.list_tools()).tools, *(await client.list_prompts()).prompts)]

    assert {"read_sessions", "read"} & set(anyio.run(listed)) == (set() if for_a_team else {"read_sessions", "read"})
