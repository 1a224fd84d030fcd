"""Tells what a person typed from all else that stands in their seat. The readers and the hook both ask here.

The hook has a time limit, so this imports little, and a pattern is compiled only for a text that needs it.
"""

import re
from collections.abc import Iterator

# The fence of everything that we inject. Our own words are no evidence, wherever they turn up.
OWN_TAG = "recalled-memory"
# Tags whose content is bookkeeping. What another tag wraps is not the person's either, but is worth a search.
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
# A paste stays in the prompt, with its tags. The closing one has the id too.
PASTE_TAG = "pasted_content"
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
    "Another Claude session sent a message",
    *("<skill>", "<task-notification>", "<teammate-message", "<subagent_notification>"),
)
# How other text begins that a client wrote in the person's seat without any tag.
MACHINE_OPENINGS = (
    INTERRUPTED,
    *SUMMARY_OPENINGS,
    "Caveat: The messages below were generated",
    *(opening for opening in RELAYED_OPENINGS if opening[0] != "<"),
    "Read the output file to retrieve the result",
    "Full transcript available at",
    "Stop hook feedback:",
    "Unknown skill:",
    "Unknown slash command:",
    "# AGENTS.md instructions",
    '{"task_id"',
    "You have not yet marked the task as complete",
    *("[System: ", "[cron:", "System: Potential loop detected"),
)
# Whole messages that a client sends by itself.
STOCK_MESSAGES = (
    *("Tool loaded.", "Continue from where you left off.", "(no content)"),
    *("System: Please continue.", "Please continue."),
)
# Slash commands that set up the client. Their arguments are a name or a path, not something said.
CLIENT_COMMANDS = frozenset(
    {"add-dir", "agents", "color", "config", "effort", "export", "fast", "login", "mcp", "model", "output-style"}
    | {"permissions", "plugin", "plugins", "rename", "resume", "theme"}
)

_ATTRIBUTES = r"(?:\s[^<>]{0,500})?"
_KNOWN = rf"<({'|'.join((*MACHINE_TAGS, *TYPED_TAGS))}){_ATTRIBUTES}>"
_OWN = rf"(?:<|&lt;)({OWN_TAG})(?:\s[^\n]{{0,500}}?)?(?:>|&gt;)"
_FENCE_OR_TAG = rf"(?m)^ {{0,3}}```(?!.{{0,500}}```)|<([A-Za-z][\w:.-]{{0,60}}){_ATTRIBUTES}>"
_MOST_NAMES = 200  # each is looked for in all of the text
_COMMAND_NAME = r"<command-name>/?([\w-]{1,40})</command-name>"
# What stands in for a picture or a paste that is stored elsewhere.
_PLACEHOLDER = r"\[Image(?: #\d+|: [^\]\n]{1,500})\]|\[Pasted text #\d+[^\]\n]{0,40}\]|</?image\b[^<>\n]{0,200}>"
# An app that puts open files or attachments first ends them with this heading.
_REQUEST_HEADING = r"(?m)^#{1,3} My request(?: for \w{1,20})?:"


def typed_text(text: str) -> str:
    """The words that a person typed in this message, or "" when there are none."""
    return divided(text)[0]


def divided(text: str) -> tuple[str, str]:
    """What the person typed, and what a program said beside it: a skill's body, a schedule, another agent."""
    relayed = text if text.lstrip().startswith(RELAYED_OPENINGS) else ""
    text = without_recalled(text)
    if "# My request" in text and text.lstrip()[0] in "#<":
        text = re.split(_REQUEST_HEADING, text, maxsplit=1)[-1]
    if "<" in text:
        if text.lstrip()[0] == "<" and (command := re.search(_COMMAND_NAME, text)) and command[1] in CLIENT_COMMANDS:
            return "", ""
        text, wrapped = _unwrapped(_joined(_outside(text, re.compile(_KNOWN))))
        relayed = relayed or wrapped
    if "mage" in text or "[Pasted" in text:
        text = re.sub(_PLACEHOLDER, "", text)
    text = text.strip()
    return "" if text.startswith(MACHINE_OPENINGS) or text in STOCK_MESSAGES else text, relayed


def relayed_text(text: str) -> str:
    return divided(text)[1]


def without_recalled(text: str) -> str:
    """The text less every brief, cue or note that we injected into it."""
    return _joined(_outside(text, re.compile(_OWN))) if OWN_TAG in text else text


def _unwrapped(text: str) -> tuple[str, str]:
    """The text without the blocks that a tag of any name wraps, and those blocks. Markup within a sentence stays."""
    kept, wrapped = [], []
    kept_from = at = 0
    closings, fenced, search = dict[str, int](), False, re.compile(_FENCE_OR_TAG).search
    while len(closings) < _MOST_NAMES and (found := search(text, at)):
        start, at, name = found.start(), found.end(), found[1]
        fenced ^= not name
        if fenced or not name:
            continue
        if 0 <= closings.get(name, 0) < at:
            closings[name] = text.find(f"</{name}", at)
        if (closing := closings[name]) < 0:
            # At the very start and on a line of its own, it opens a block that was cut short.
            if start == 0 and text[at : at + 1] == "\n" and name != PASTE_TAG:
                return "", text
            continue
        end = text.find(">", closing, closing + 500) + 1 or closing
        before, after = text[max(kept_from, start - 8) : start].rstrip(" \t"), text[end : end + 8].lstrip(" \t")
        opens_line, ends_line = before[-1:] in ("", "\n"), after[:1] in ("", "\n", "<")
        # No markup has a name of several words, unless the person is talking about it.
        is_compound = ("-" in name or "_" in name) and before[-1:] != "`"
        if name != PASTE_TAG and opens_line + ends_line + is_compound > 1:
            kept.append(text[kept_from:start])
            wrapped.append(text[start:end])
            kept_from = end
        at = end if name == PASTE_TAG or kept_from == end else at
    return (_joined(iter([*kept, text[kept_from:]])), "\n".join(wrapped)) if wrapped else (text, "")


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
