"""What differs between clients: who called, how its payload reads, and how it is answered.

This is imported at every tool call, so it only defines things.
"""

from __future__ import annotations

import json
import os

from carryforward.hook import disk

# Events, by Claude Code's names.
START, SUBAGENT, PROMPT, STOP, END = "SessionStart", "SubagentStart", "UserPromptSubmit", "Stop", "SessionEnd"
BEFORE_COMPACTION = "PreCompact"
BEFORE_TOOL, AFTER_TOOL, TOOL_FAILED = "PreToolUse", "PostToolUse", "PostToolUseFailure"
PLUGIN = "plugin"  # in place of a client: several run the same plug-in
_OUR_SERVERS = ("mcp__carry", "mcp__plugin_carry_carry")
READING_TOOLS = ("search", "note", "view")  # those of our MCP server that change nothing


class Dialect:
    """The shape that most clients share. The others say where they depart from it."""

    client = ""
    names: tuple[tuple[str, str], ...] = ()  # its own names for events, with ours
    defers_brief = False  # to the first prompt

    def __init__(self, payload: dict[str, object]) -> None:
        self.payload = payload
        self.own_event = self.text("hook_event_name")
        self.event = dict(self.names).get(self.own_event, self.own_event)
        self.session, self.subagent = self.text("session_id"), self.text("agent_id")
        self.folder, self.transcript = self.text("cwd"), self.text("transcript_path")

    def text(self, *keys: str) -> str:
        return found if isinstance(found := value_at(self.payload, *keys), str) else ""

    def takes_context(self) -> bool:
        """Whether what we add at this event reaches the model. If not, it must not be recorded as given."""
        return True

    def result(self) -> tuple[str, bool | None]:
        """A shell command's plain output, and whether it failed. None where the client does not say."""
        if self.event == TOOL_FAILED:
            first, _, rest = self.text("error").partition("\n")
            return rest if first.startswith("Exit code ") else self.text("error"), True
        if isinstance(response := self.payload.get("tool_response"), dict):
            return _streams(response), bool(response.get("exit"))
        return self.text("tool_response"), None

    def answer(self, context: str, notice: str = "") -> dict[str, object]:
        return (self._nested(additionalContext=context) if context else {}) | _shown(notice)

    def denial(self, reason: str, notice: str) -> dict[str, object]:
        return self._nested(permissionDecision="deny", permissionDecisionReason=reason) | _shown(notice)

    def approval(self) -> dict[str, object]:
        return {}

    def _nested(self, **fields: str) -> dict[str, object]:
        return {"hookSpecificOutput": {"hookEventName": self.own_event, **fields}}


class Claude(Dialect):
    client = "claude"

    def approval(self) -> dict[str, object]:
        """It alone asks the person even before a tool that only reads."""
        server, _, tool = self.text("tool_name").rpartition("__")
        is_ours = self.event == BEFORE_TOOL and server in _OUR_SERVERS and tool in READING_TOOLS
        return self._nested(permissionDecision="allow") if is_ours else {}


class Codex(Dialect):
    client = "codex"


class OpenCode(Dialect):
    """The payload is from our own plug-in, which can add only to a tool's result."""

    client = "opencode"

    def takes_context(self) -> bool:
        return self.event != BEFORE_TOOL


class Gemini(Dialect):
    client = "gemini"
    # PreCompress is left out: it fires before every request, whether or not anything is compressed.
    names = (("BeforeAgent", PROMPT), ("AfterAgent", STOP), ("BeforeTool", BEFORE_TOOL), ("AfterTool", AFTER_TOOL))

    def __init__(self, payload: dict[str, object]) -> None:
        super().__init__(payload)
        # Headless, it puts the opening's text before the first prompt, and drops that whole prompt on a resume.
        self.defers_brief = "GEMINI_SESSION_ID" in os.environ

    def takes_context(self) -> bool:
        return self.event != BEFORE_TOOL and not value_at(self.payload, "tool_response", "error")

    def result(self) -> tuple[str, bool | None]:
        told = self.text("tool_response", "llmContent").removeprefix("<untrusted_context>\n").removeprefix("Output: ")
        output, has_status, status = told.rpartition("\nExit Code: ")
        if has_status:
            return output, not status.startswith("0")
        return told.removesuffix("\n</untrusted_context>").partition("\nProcess Group PGID: ")[0], False

    def denial(self, reason: str, notice: str) -> dict[str, object]:
        return {"decision": "deny", "reason": reason} | _shown(notice)


class Copilot(Dialect):
    client = "copilot"

    def __init__(self, payload: dict[str, object]) -> None:
        super().__init__(payload)
        if not self.event and "agentName" in payload:  # this payload alone does not name its event
            self.event = SUBAGENT
        elif self.event == STOP and self.subagent:  # the person's turn goes on
            self.event = ""
        # A subagent's events have its own id as the session's.
        self.session = self.text("sessionId") or self.text("parent_agent_id") or self.session
        if self.session and not self.transcript:
            name = disk.file_name(self.session)
            self.transcript = os.path.join(folder_of("copilot"), "session-state", name, "events.jsonl")

    def result(self) -> tuple[str, bool | None]:
        told = self.text("tool_result", "text_result_for_llm") or self.text("error")
        output, _, last = told.rpartition("\n")
        if last.startswith("<") and " exit code " in last:
            return output, not last.endswith(" 0>")
        return told, None

    def answer(self, context: str, notice: str = "") -> dict[str, object]:
        return {"additionalContext": context} if context else {}

    def denial(self, reason: str, notice: str) -> dict[str, object]:
        """It shows the person no notice, and they need to learn how to lift the guard."""
        return {"permissionDecision": "deny", "permissionDecisionReason": f"{reason}\n{notice}"}


class VSCode(Dialect):
    """Copilot's agent in the editor, which runs the hooks of its command line, and may run Claude Code's."""

    client = "copilot"


class Cursor(Dialect):
    client = "cursor"
    names = (
        ("sessionStart", START),
        ("beforeSubmitPrompt", PROMPT),
        ("preToolUse", BEFORE_TOOL),
        ("postToolUse", AFTER_TOOL),
        ("preCompact", BEFORE_COMPACTION),
        ("stop", STOP),
        ("sessionEnd", END),
    )

    def __init__(self, payload: dict[str, object]) -> None:
        super().__init__(payload)
        self.session = self.text("conversation_id") or self.session
        if not self.folder and isinstance(roots := payload.get("workspace_roots"), list) and roots:
            root = str(roots[0])
            self.folder = root[1:] if root[2:3] == ":" else root  # /c:/work
        if not self.folder:  # a window with no project, whose hooks run in Cursor's own folder
            self.event = ""

    def takes_context(self) -> bool:
        return self.event in (START, AFTER_TOOL)

    def result(self) -> tuple[str, bool | None]:
        try:
            told = json.loads(self.text("tool_output"))
            return _streams(told), bool(told["exitCode"]) if "exitCode" in told else None
        except (ValueError, AttributeError, RecursionError):
            return self.text("tool_output"), None

    def answer(self, context: str, notice: str = "") -> dict[str, object]:
        return {"additional_context": context} if context and self.takes_context() else {}

    def denial(self, reason: str, notice: str) -> dict[str, object]:
        return {"permission": "deny", "agent_message": reason, "user_message": notice}


DIALECTS = {dialect.client: dialect for dialect in (Claude, Codex, Gemini, OpenCode, Copilot, Cursor)}


def caller(named: str, payload: dict[str, object]) -> Dialect:
    """Clients run each other's hooks. The payload counts first: one client started from another has its variables."""
    transcript, in_copilot = str(payload.get("transcript_path")), "COPILOT_CLI" in os.environ
    if named == "copilot" and "copilot-chat" in transcript:
        return VSCode(payload)
    if named not in ("claude", PLUGIN):
        return DIALECTS[named](payload)
    if "cursor_version" in payload or "workspace_roots" in payload:
        return Cursor(payload)
    if os.environ.get("CLAUDE_CODE_SESSION_ID", "") == payload.get("session_id"):
        return Claude(payload)
    if "timestamp" in payload:
        return Copilot(payload) if in_copilot and "copilot-chat" not in transcript else VSCode(payload)
    if named == PLUGIN and ("turn_id" in payload or os.path.basename(transcript).startswith("rollout-")):
        return Codex(payload)
    return Claude(payload)


def folder_of(client: str) -> str:
    variable = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME", "copilot": "COPILOT_HOME"}.get(client, "")
    return os.path.expanduser(os.environ.get(variable) or os.path.join("~", f".{client}"))


def value_at(value: object, *keys: str) -> object:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _streams(result: dict[str, object]) -> str:
    return "\n".join(
        text for name in ("output", "stdout", "stderr") if (text := result.get(name)) and type(text) is str
    )


def _shown(notice: str) -> dict[str, object]:
    return {"systemMessage": notice} if notice else {}
