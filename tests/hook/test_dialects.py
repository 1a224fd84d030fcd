"""Each client's payloads and answers. Cursor's and VS Code's are as their documents give them."""

import json
import sys
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.agents import WITH_HOOKS
from carryforward.agents.launcher import Launcher
from carryforward.hook import dialects, disk, events
from carryforward.hook.actions import Action
from carryforward.mcp import reads, sessions, writes
from tests.hook.test_actions import MISSING, PNPM, SCHEMA, carry, entry, session_with
from tests.hooked import tell, work

CURSOR = {"cursor_version": "3.7", "conversation_id": "chat", "transcript_path": None, "cwd": ""}
STAMPED = {"timestamp": "2026-03-01T10:00:00Z"}
NPM = {"tool_input": {"command": "npm install"}}


def fire(named, event, **fields):
    where = {"workspace_roots": [str(Path.cwd())]} if "cursor_version" in fields else {"cwd": str(Path.cwd())}
    return events.respond(named, {"hook_event_name": event, "session_id": "s"} | where | fields, disk.default_home())


def install(client, program=sys.executable):
    for file in WITH_HOOKS[client].plan(Launcher((program, "-m", "carryforward"), {})):
        file.save()


@pytest.mark.parametrize(
    ("named", "payload", "variable", "expected"),
    [
        ("claude", CURSOR, "CLAUDE_CODE_SESSION_ID", "Cursor"),
        ("claude", STAMPED, "", "VSCode"),
        ("plugin", STAMPED, "COPILOT_CLI", "Copilot"),
        ("plugin", STAMPED, "CLAUDE_CODE_SESSION_ID", "Claude"),
        ("plugin", {}, "COPILOT_CLI", "Claude"),
        ("plugin", {"turn_id": "t"}, "", "Codex"),
        ("plugin", {"transcript_path": "/a/rollout-1.jsonl"}, "", "Codex"),
        ("copilot", STAMPED | {"transcript_path": "/a/GitHub.copilot-chat/transcripts/s.jsonl"}, "", "VSCode"),
    ],
)
def test_the_caller_is_known_by_its_payload_first(named, payload, variable, expected, monkeypatch):
    monkeypatch.setenv(variable or "OTHER", "s")
    assert type(dialects.caller(named, {"session_id": "s"} | payload)).__name__ == expected


GEMINI = "<untrusted_context>\nOutput: a\nb\n{}Process Group PGID: 12\n</untrusted_context>"


@pytest.mark.parametrize(
    ("named", "payload", "failed"),
    [
        ("claude", {"hook_event_name": "PostToolUseFailure", "error": "Exit code 3\na\nb"}, True),
        ("claude", {"tool_response": {"stdout": "a", "stderr": "b", "interrupted": False}}, False),
        ("codex", {"tool_response": "a\nb"}, None),
        ("gemini", {"tool_response": {"llmContent": GEMINI.format("Exit Code: 2\n")}}, True),
        ("gemini", {"tool_response": {"llmContent": GEMINI.format("")}}, False),
        ("opencode", {"tool_response": {"output": "a\nb", "exit": 1}}, True),
        ("copilot", {"tool_result": {"text_result_for_llm": "a\nb\n<shellId: 0 completed with exit code 10>"}}, True),
        ("copilot", {"tool_result": {"text_result_for_llm": "a\nb\n<shellId: 0 completed with exit code 0>"}}, False),
        ("cursor", {"tool_output": '{"exitCode": 1, "stdout": "a", "stderr": "b"}'}, True),
        ("cursor", {"tool_output": "a\nb"}, None),
    ],
)
def test_a_commands_output_is_read_without_the_clients_wrapping(named, payload, failed):
    assert dialects.caller(named, payload).result() == ("a\nb", failed)


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("editFiles", {"files": ["a", "b"]}),
        ("multi_replace_string_in_file", {"replacements": [{"filePath": "a"}, {"filePath": "b"}]}),
        ("Edit", "*** Begin Patch\n*** Delete File: a\n*** Delete File: b\n*** End Patch"),
    ],
)
def test_one_call_may_change_several_files(tool, arguments):
    assert Action(tool, arguments).changes == ["a", "b"]


def test_each_client_is_denied_in_its_own_words_and_by_one_route_alone(tmp_path):
    tell(PNPM)
    carry("guard", entry("pnpm").id, "--runs", "npm")
    assert fire("gemini", "BeforeTool", tool_name="run_shell_command", **NPM)["decision"] == "deny"
    assert PNPM in fire("copilot", "PreToolUse", tool_name="Bash", **NPM)["permissionDecisionReason"]
    in_vscode = fire("claude", "PreToolUse", tool_name="run_in_terminal", **NPM, **STAMPED)
    assert in_vscode["hookSpecificOutput"]["permissionDecision"] == "deny"

    def answering():
        answers = {name: fire(name, "preToolUse", tool_name="Shell", **NPM, **CURSOR) for name in ("claude", "plugin")}
        return [name for name, one in answers.items() if one and one["permission"] == "deny"]

    install("cursor", program=str(tmp_path / "gone"))
    assert answering() == ["claude", "plugin"]
    install("cursor")
    assert answering() == []
    assert PNPM in fire("cursor", "preToolUse", tool_name="Shell", **NPM, **CURSOR)["agent_message"]


def test_the_plugin_is_silent_only_while_the_clients_own_hook_will_run():
    tell(PNPM)

    def is_briefed(**fields):
        return "pnpm" in json.dumps(fire("plugin", "SessionStart", **fields))

    install("claude")
    install("codex")
    assert (is_briefed(), is_briefed(**CURSOR), is_briefed(turn_id="t")) == (False, False, True)
    with (Path.home() / ".codex/config.toml").open("a", encoding="utf-8") as config:
        config.write(f"[hooks.state.'{Path.home() / '.codex/hooks.json'}:session_start:0:0']\ntrusted_hash = 'a'\n")
    assert not is_briefed(turn_id="t", session_id="trusted")
    (Path.home() / ".claude/settings.json").unlink()
    assert is_briefed(session_id="removed")


def test_a_session_in_cursor_is_given_what_reaches_its_model_and_is_captured():
    tell(SCHEMA, session="rules")
    session_with(("pytest", MISSING), ("pip install pyyaml", "Installed"), ("pytest", "3 passed"))
    assert "alphabetical" in fire("cursor", "sessionStart", **CURSOR | {"conversation_id": "a"})["additional_context"]
    assert fire("cursor", "beforeSubmitPrompt", prompt="Add columns to db/schema.sql.", **CURSOR) == {}
    read = {"tool_name": "Read", "tool_input": {"file_path": "db/schema.sql"}}
    assert fire("cursor", "preToolUse", **read, **CURSOR) == {}
    assert "alphabetical" in fire("cursor", "postToolUse", **read, **CURSOR)["additional_context"]

    passed = {"tool_name": "Shell", "tool_output": json.dumps({"exitCode": 0, "stdout": MISSING})} | CURSOR
    assert fire("cursor", "postToolUse", tool_input={"command": "pytest"}, **passed) == {}
    piped = fire("cursor", "postToolUse", tool_input={"command": "pytest | tail"}, **passed)
    assert "pip install pyyaml" in piped["additional_context"]

    said = {"role": "user", "message": {"content": [{"type": "text", "text": f"<user_query>{PNPM}</user_query>"}]}}
    (transcript := Path.home() / "chat.jsonl").write_text(json.dumps(said) + "\n", encoding="utf-8")
    assert fire("cursor", "stop", **CURSOR | {"transcript_path": str(transcript)}) == {}
    work()
    with Memory() as memory:
        assert "pnpm" in memory.brief().text


def test_only_our_reading_tools_are_allowed_and_only_in_claude_code():
    def decision(tool, **fields):
        return (
            fire("plugin", "PreToolUse", tool_name=tool, **fields)
            .get("hookSpecificOutput", {})
            .get("permissionDecision")
        )

    install("claude")
    for tool, hints in (pair for module in (reads, writes, sessions) for pair in module.tools(None)):
        for server in ("carry", "plugin_carry_carry"):
            assert decision(f"mcp__{server}__{tool.__name__}") == ("allow" if hints.read_only_hint else None)
    assert not any(map(decision, ("mcp__other__search", "mcp__carry__x__search", "search")))
    assert not decision("mcp__carry__search", turn_id="t")
