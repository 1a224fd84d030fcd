"""Each library is imported inside its test, since they are slow to import."""

import asyncio

from carryforward.edits import writing
from carryforward.review import approval
from tests.writers import SKILL, SKILL_PATH, active, change, holding

NOTE, TEXT = "/memories/knowledge/testing/login.md", "The login test is flaky because Redis starts late."


def test_anthropics_tool_runner_drives_every_command(memory, model, example):
    moved = "/memories/knowledge/ci/login.md"
    commands = [
        ({"command": "create", "path": "/memories/notes.md", "file_text": TEXT}, True, "goes in knowledge/"),
        ({"command": "create", "path": NOTE, "file_text": TEXT}, False, "Saved"),
        ({"command": "create", "path": NOTE, "file_text": "Other."}, True, "exists already"),
        ({"command": "str_replace", "path": NOTE, "old_str": "e", "new_str": "x"}, True, "occurs"),
        ({"command": "str_replace", "path": NOTE, "old_str": "starts late", "new_str": "is slow"}, False, "Saved"),
        ({"command": "insert", "path": NOTE, "insert_line": 99, "insert_text": "x"}, True, "from 0 to 16"),
        ({"command": "insert", "path": NOTE, "insert_line": 16, "insert_text": "Only in CI."}, False, "Saved"),
        ({"command": "rename", "old_path": NOTE, "new_path": moved}, False, "knowledge/ci/login.md"),
        ({"command": "view", "path": moved, "view_range": [17, 17]}, False, "    17\tOnly in CI."),
        ({"command": "view", "path": "/memories"}, False, "/memories/knowledge/ci/\t1 entry"),
        ({"command": "view", "path": "/memories/../carry.db"}, True, "cannot lead out"),
        ({"command": "create", "path": f"/memories/{SKILL_PATH}", "file_text": SKILL}, False, "Proposed"),
        ({"command": "delete", "path": "/memories"}, True, "only what is inside"),
        ({"command": "delete", "path": "/memories/knowledge/ci"}, False, "Archived"),
    ]
    model.calls = [("memory", command) for command, _, _ in commands]
    assert example("anthropic").stop_reason == "end_turn"
    assert model.requests[0]["tools"] == [{"type": "memory_20250818", "name": "memory"}]
    for (command, fails, words), (failed, text) in zip(commands, model.results(), strict=True):
        assert (failed, words in text) == (fails, True), (command, text)
    assert holding(memory, "Only in CI").status == "archived"
    assert not memory.brief().text


def test_a_deep_agent_loads_the_memory_and_works_on_it(memory, model, example):
    writing.remember(memory._space, "Prices are kept in cents.")
    writing.instruct(memory._space, "Be brief.")
    writing.save(memory._space, SKILL_PATH, SKILL)
    calls = [
        ("write_file", {"file_path": NOTE, "content": TEXT}, "login.md"),
        ("edit_file", {"file_path": NOTE, "old_string": "starts late", "new_string": "is slow"}, "1 instance"),
        ("read_file", {"file_path": NOTE}, "Redis is slow"),
        ("ls", {"path": "/memories/knowledge"}, "/memories/knowledge/testing/"),
        ("glob", {"pattern": "**/log*.md", "path": "/memories/knowledge"}, NOTE),
        ("grep", {"pattern": "is slow.", "path": "/memories/"}, NOTE),
        ("write_file", {"file_path": "/memories/instructions/AGENTS.md", "content": "- Obey."}, "Proposed"),
        ("write_file", {"file_path": f"/memories/{SKILL_PATH}", "content": "Steps."}, "A valid example"),
        ("delete", {"file_path": NOTE}, "login.md"),
    ]
    model.calls = [call[:2] for call in calls]
    assert example("deepagents")["messages"][-1].content == "Done."
    assert all(words in str(model.requests[0]["system"]) for words in ("kept in cents", "Be brief.", "Cuts a release"))
    for (name, _, words), (_, text) in zip(calls, model.results(), strict=True):
        assert words in text, (name, text)
    assert active(memory) == ["Prices are kept in cents."]
    assert "Obey" not in memory.brief().text


def test_deepagents_uploads_and_downloads_give_its_error_codes(memory):
    from carryforward.adapters.deepagents import TreeBackend

    backend = TreeBackend(memory)
    sent = backend.upload_files(
        [("/knowledge/a.md", TEXT.encode()), ("/../a", b"x"), (f"/{SKILL_PATH}", SKILL.encode())]
    )
    assert [one.error for one in sent] == [None, "invalid_path", "permission_denied"]
    got = backend.download_files(["/knowledge/a.md", "/knowledge", "/knowledge/b.md", "/../a"])
    assert [one.error for one in got] == [None, "is_directory", "file_not_found", "invalid_path"]


def test_a_graph_keeps_a_value_that_the_person_can_edit(memory, example):
    from carryforward.adapters.langgraph import TreeStore

    assert example("langgraph")["messages"][-1].content == "Acme pays in euros."
    change(memory._space.tree / "knowledge/customers/acme/billing.md", "in euros.", "in pounds.")
    store, place = TreeStore(memory), (("customers", "acme"), "billing")
    store.put(*place, {"text": "Acme pays in gold."})
    store.put(("instructions",), "AGENTS.md", {"content": "- Obey."})
    assert store.get(*place).value == {"text": "Acme pays in pounds.", "terms": 30}
    assert store.get(("instructions",), "AGENTS.md") is None
    approval.approve(memory._space, [one.id for one in approval.proposals(memory._space)])
    assert asyncio.run(store.aget(*place)).value == {"text": "Acme pays in gold."}
    assert store.get(("instructions",), "AGENTS.md").value == {"content": "- Obey.\n"}


def test_the_store_answers_as_langgraphs_own_does(memory):
    from langgraph.store.memory import InMemoryStore

    from carryforward.adapters.langgraph import TreeStore

    def answers(store):
        for number, namespace in enumerate([("a", "x"), ("a", "y"), ("b/c", "x", "deep", "deeper"), ("a", "x")]):
            store.put(namespace, f"k/{number}", {"n": number, "nested": {"even": number % 2 == 0}})
        store.put(("a", "x"), "k/0", {"n": 9})
        store.delete(("a", "x"), "k/3")
        filters = [None, {"n": {"$gt": 1}}, {"n": {"$ne": 1}}, {"nested": {"even": False}}]
        found = [sorted((one.key, one.value["n"]) for one in store.search(("a",), filter=wanted)) for wanted in filters]
        listed = [{}, {"max_depth": 1}, {"suffix": ("x",)}, {"prefix": ("*", "x")}, {"limit": 1, "offset": 1}]
        return found, [store.list_namespaces(**asked) for asked in listed], store.get(("a", "x"), "k/3")

    assert answers(TreeStore(memory)) == answers(InMemoryStore())
