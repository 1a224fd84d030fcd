import html

import pytest

from carryforward.own_words import typed_text
from tests.transcripts.logs import BRIEF


@pytest.mark.parametrize(
    "text",
    [
        "<system-reminder>Never guess.</system-reminder>\nUse pnpm.",
        "<ide_opened_file>a.py</ide_opened_file>Use pnpm.<ide_selection>x</ide_selection>",
        "<command-message>go</command-message><command-name>/go</command-name><command-args>Use pnpm.</command-args>",
        f"<hook_context>{html.escape(BRIEF)}</hook_context>\n\nUse pnpm.",
        f"{html.escape(BRIEF)} Use pnpm.",
        f"Use pnpm.\n{BRIEF}\n{BRIEF}",
        f"<user_query>Use pnpm.{BRIEF}</user_query>",
        "Use pnpm.\n<recalled-memory>\n- A brief that was cut sho",
        "[Image #1] Use pnpm.",
    ],
)
def test_only_the_typed_words_remain(text):
    assert typed_text(text) == "Use pnpm."


@pytest.mark.parametrize(
    "text",
    [
        BRIEF,
        "<command-name>/clear</command-name>\n<command-args></command-args>",
        "<command-name>/model</command-name>\n<command-args>small</command-args>",
        "<local-command-stdout>Always on</local-command-stdout>",
        '<teammate-message teammate_id="a">Never merge.</teammate-message>',
        "<task-notification>done</task-notification>\nRead the output file to retrieve the result: /a",
        "[Request interrupted by user]",
        "[Image: source: /a.png]",
    ],
)
def test_nothing_was_typed(text):
    assert typed_text(text) == ""


@pytest.mark.parametrize(
    "text",
    [
        "Wrap it in <div>a box</div> when a < b.",
        "Strip `<system-reminder>` up to `</system-reminder>` first.",
        "Why is <recalled-memory> in my log? Fix it.",
        "<skill> " * 100_000 + "x",
    ],
    ids=["markup", "quoted tag", "mentioned tag", "many unclosed tags"],
)
def test_talk_about_tags_is_kept(text):
    assert typed_text(text) == text
