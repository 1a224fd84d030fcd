"""Separates what a person typed from what their client put around it."""

import re
from collections.abc import Iterator

# The fence of everything that we inject. Our own words are no evidence, wherever they turn up.
OWN_TAG = "recalled-memory"
# Tags whose content a client, an editor, a hook or another agent wrote.
MACHINE_TAGS = (
    *("system-reminder", "system_reminder", "system_instruction", "system-instruction", r"ide_\w{1,40}"),
    *("hook_context", "session_context", "user-prompt-submit-hook", "session-start-hook", "untrusted_context"),
    *("command-name", "command-message", "command-contents", r"local-command-\w{1,20}", "skill-format"),
    *("bash-input", "bash-stdout", "bash-stderr", "bash-notification", "user_shell_command"),
    *("task-notification", "teammate-message", "subagent_notification", "turn_aborted", "skill", "user_action"),
    *("environment_context", "environment_details", "user_instructions", "permissions instructions"),
    *("additional_data", "attached_files", "user_info", "git_status", "open_and_recently_viewed_files"),
)
# Tags around the person's own words.
TYPED_TAGS = ("command-args", "user_query", "user-memory-input")
INTERRUPTED = "[Request interrupted by user"
# How the summary begins that replaces a conversation at compaction.
SUMMARY_OPENINGS = (
    "This session is being continued from a previous conversation",
    "Another language model started to solve this problem",
    "<state_snapshot>",
)
# How a skill's body or another agent's message begins. It is not the person's, but more than bookkeeping.
RELAYED_OPENINGS = (
    "Base directory for this skill:",
    *("<skill>", "<task-notification>", "<teammate-message", "<subagent_notification>"),
)
# How other text begins that a client wrote in the person's seat without any tag.
MACHINE_OPENINGS = (
    INTERRUPTED,
    *SUMMARY_OPENINGS,
    "Caveat: The messages below were generated",
    "Base directory for this skill:",
    "Read the output file to retrieve the result",
    "Full transcript available at",
    "Stop hook feedback:",
    "Unknown skill:",
    "Unknown slash command:",
    "# AGENTS.md instructions",
    '{"task_id"',
)
# Whole messages that a client sends by itself.
STOCK_MESSAGES = ("Tool loaded.", "Continue from where you left off.", "System: Please continue.", "(no content)")
# Slash commands that set up the client. Their arguments are a name or a path, not something said.
CLIENT_COMMANDS = frozenset(
    {"add-dir", "agents", "color", "config", "effort", "export", "fast", "login", "mcp", "model", "output-style"}
    | {"permissions", "plugin", "plugins", "rename", "resume", "theme"}
)

OPENING = re.compile(rf"<({'|'.join((*MACHINE_TAGS, *TYPED_TAGS))})(?:\s[^<>]{{0,500}})?>")
OWN_OPENING = re.compile(rf"(?:<|&lt;)({OWN_TAG})(?:\s[^\n]{{0,500}}?)?(?:>|&gt;)")
COMMAND_NAME = re.compile(r"<command-name>/?([\w-]{1,40})</command-name>")
# What stands in for a picture or a paste that is stored elsewhere.
PLACEHOLDER = re.compile(
    r"\[Image(?: #\d+|: [^\]\n]{1,500})\]|\[Pasted text #\d+[^\]\n]{0,40}\]|</?image\b[^<>\n]{0,200}>"
)


def typed_text(text: str) -> str:
    """The words that a person typed in this message, or "" when there are none."""
    text = without_recalled(text)
    if "<" in text:
        if (command := COMMAND_NAME.search(text)) and command[1] in CLIENT_COMMANDS and text.lstrip()[0] == "<":
            return ""
        text = _joined(_outside(text, OPENING))
    text = PLACEHOLDER.sub("", text).strip()
    return "" if text.startswith(MACHINE_OPENINGS) or text in STOCK_MESSAGES else text


def relayed_text(text: str) -> str:
    """The text if it is a skill's body or another agent's message, and otherwise nothing."""
    return text if text.lstrip().startswith(RELAYED_OPENINGS) else ""


def without_recalled(text: str) -> str:
    """The text less every brief, cue or note that we injected into it."""
    return _joined(_outside(text, OWN_OPENING)) if OWN_TAG in text else text


def _joined(pieces: Iterator[str]) -> str:
    return "\n".join(stripped for piece in pieces if (stripped := piece.strip()))


def _outside(text: str, opening: re.Pattern[str]) -> Iterator[str]:
    """The stretches of text that no wrapper covers, in time linear in its length."""
    kept_from = at = 0
    never_closed = set[str]()
    while found := opening.search(text, at):
        start, at, name = found.start(), found.end(), found[1]
        if text[start - 1 : start] == "`" and text[at : at + 1] == "`":
            continue  # the person is talking about the tag
        closing = f"</{name}>" if found[0][0] == "<" else f"&lt;/{name}&gt;"
        end = -1 if closing in never_closed else text.find(closing, at)
        if end < 0:
            never_closed.add(closing)
            if text[start - 1 : start] not in ("", "\n") or text[at : at + 1] != "\n":
                continue
            end = len(text)  # on a line of its own, it opens a block that was cut short
        yield text[kept_from:start]
        if name in TYPED_TAGS:
            yield text[at:end]
        kept_from = at = min(end + len(closing), len(text))
    yield text[kept_from:]
