from carryforward.records.session import Edit
from carryforward.transcripts.formats import aider
from tests.transcripts.logs import calls, read, turns, typed

EDIT = "cart.py\n```python\n<<<<<<< SEARCH\na = 1\n=======\na = 2\n>>>>>>> REPLACE\n```\n"


def launch(minute, body=""):
    return f"\n# aider chat started at 2026-03-01 10:{minute:02}:00\n\n> Aider v0.80.0  \n\n{body}"


def test_who_spoke():
    session = read(
        launch(
            0,
            "#### /add cart.py  \n> Added cart.py  \n\n#### /ask why floats?  \n\n#### why floats?  \n\n"
            "#### My heading\n\nHabit.\n\n#### Use cents.  \n#### Everywhere.  \n\n"
            f"Changing it.\n\n{EDIT}\n> Applied edit to cart.py  \n> test run\n\nNever mind this.  \n\n"
            "#### /undo  \n\n#### # Fix any errors below, if possible.  \n\n#### stop  \n> ^C again to exit  \n",
        )
    )
    assert turns(session) == [
        ("person", "say", "why floats?"),
        ("agent", "say", "#### My heading\n\nHabit."),
        ("person", "say", "Use cents.\nEverywhere."),
        ("agent", "say", "Changing it."),
        ("agent", "call", ""),
        ("person", "reject", ""),
        ("machine", "say", "# Fix any errors below, if possible."),
        ("person", "say", "stop"),
        ("person", "interrupt", ""),
    ]
    assert calls(session)[0].edits == (Edit("cart.py", "a = 1", "a = 2"),)


def test_parts_keep_their_lines_and_labels_as_the_file_grows():
    text = launch(0) + launch(1, "#### hi  \n") + launch(2, "#### /tokens  \n") + launch(3, "#### hi  \n")
    parts = list(aider.split(text))
    assert [label for label, _ in parts] == ["2026-03-01 10:01:00", "2026-03-01 10:03:00"]
    assert "".join(part for _, part in parts).split() == text.split()
    assert next(aider.split(text + launch(4, "#### more  \n"))) == parts[0]
    first, second = (aider.read(part) for _, part in parts)
    assert text.split("\n")[second.events[0].line - 1] == "#### hi  "
    assert second.started.minute == 3
    assert first.events[0].id != second.events[0].id


def test_a_history_that_begins_midway_or_was_trimmed_by_an_editor():
    assert typed(read("> lint  \n> ok  \n> Applied edit to a.py  \n\n#### Use cents.  \n")) == ["Use cents."]
    assert typed(read(launch(0, "#### Use cents.  \n\nFine.\n").replace("  \n", "\n"))) == ["Use cents."]
