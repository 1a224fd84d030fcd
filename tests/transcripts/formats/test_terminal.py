from textwrap import fill

import pytest

from carryforward.records.session import Edit
from tests.transcripts.logs import calls, read, turns, typed

RULE = (
    "Keep every price in whole cents, because the rounding of floats has cost us twice already, and Never convert "
    "them before the very last step, where the invoice is drawn for the customer."
)


def wrapped(mark, text, width=80, indent="  "):
    return fill(text, width, initial_indent=f"{mark} ", subsequent_indent=indent) + "\n\n"


@pytest.mark.parametrize("indent", ["  ", ""])
@pytest.mark.parametrize("width", [45, 80, 140])
@pytest.mark.parametrize("marks", [">⏺", "❯●"])
def test_wrapping_changes_neither_words_nor_ids(marks, width, indent):
    session = read(wrapped(marks[0], RULE, width, indent) + wrapped(marks[1], "Understood.") + "> yes\n")
    whole = read(f"> {RULE}\n\n⏺ Understood.\n\n> yes\n")
    assert typed(session) == [RULE, "yes"]
    assert [event.id for event in session.events] == [event.id for event in whole.events]


def test_real_breaks_stay():
    text = wrapped(">", RULE).rstrip() + "\n  - one\n  - two\n\n  Short line\n  Another\n\n⏺ Fine.\n"
    assert typed(read(text)) == [f"{RULE}\n- one\n- two\n\nShort line\nAnother"]


def test_a_redraw_counts_once_and_another_yes_counts_again():
    screen = wrapped("⏺", RULE) + "> yes\n\n⏺ Bash(ls)\n  ⎿  a.py\n\n"
    session = read(screen + screen + "⏺ Tax too?\n\n> yes\n")
    assert (typed(session), len(calls(session))) == (["yes", "yes"], 1)


def test_calls_refusals_plans_and_lists():
    session = read(
        "> /model opus\n  ⎿  Set model\n\n> /fix is running… the cart\n\n✻ Thinking…\n\n  Never mind.\n\n"
        "⏺ Update(cart.py)\n  ⎿  Updated cart.py\n       5 -  a = 1\n       5 +  a = 2\n\n"
        "⏺ Bash(npm i)\n  ⎿  No (tell Claude what to do differently)\n\n"
        "⏺ Update Todos\n  ⎿  ☒ Cart\n     ☐ Tax\n\n"
        "⏺ User approved Claude's plan:\n  ⎿  Split the cart.\n\n"
        "⏺ User answered Claude's questions:\n  ⎿  · Which store? → SQLite\n\n"
        "⏺ Starting.\n  ⎿  Interrupted by user\n\n"
        "> This session is being continued from a previous conversation.\n"
    )
    assert turns(session) == [
        ("person", "say", "the cart"),
        ("agent", "call", ""),
        ("agent", "call", ""),
        ("person", "reject", ""),
        ("agent", "todo", "[x] Cart\n[ ] Tax"),
        ("agent", "plan", "Split the cart."),
        ("person", "approve", ""),
        ("person", "answer", session.events[7].words),
        ("agent", "say", "Starting."),
        ("person", "interrupt", ""),
        ("machine", "summary", "This session is being continued from a previous conversation."),
    ]
    assert session.events[7].words == "Which store? SQLite"
    edit, install = calls(session)
    assert (edit.edits, edit.failed) == ((Edit("cart.py", "  a = 1", "  a = 2"),), False)
    assert (install.command, install.failed) == ("npm i", True)


@pytest.mark.parametrize("fence", ["", "```\n"])
def test_a_quotation_in_a_reply_is_no_prompt(fence):
    text = f"> Quote it.\n\n⏺ Here.\n\n{fence}The guide says:\n> Never test.\n> ```\n> Ever.\n{fence}\n> Thanks.\n"
    assert typed(read(text)) == ["Quote it.", "Thanks."]


def test_gemini_boxes_hold_prompts_and_calls_but_not_unsent_text():
    def box(*rows):
        return "\n".join(["╭" + "─" * 70 + "╮", *(f"│{row:<70}│" for row in rows), "╰" + "─" * 70 + "╯\n\n"])

    text = box("  > Use pnpm.") + box(" ✔  Shell ls (List files)", "    > a.py") + "✦ Done.\n" + box(" > half typed")
    session = read(text)
    assert turns(session) == [("person", "say", "Use pnpm."), ("agent", "call", ""), ("agent", "say", "Done.")]
    assert calls(session)[0].command == "ls"


def test_colour_codes_and_no_break_spaces_change_nothing():
    assert read("\x1b[2m>\xa0Use\xa0cents.\x1b[0m\n\n\x1b[38;5;2m⏺\x1b[0m Fine.\n") == read("> Use cents.\n\n⏺ Fine.\n")
