from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.transcripts.formats.instructions import rules
from tests.chats import chat

RULES = """\
# Shop

@docs/more.md
<!-- a note to self -->

- Prices are stored in cents,
  as integers.
- Dates go over the wire in ISO 8601.

Run the checks with:

```sh
make check
```

## Never
1. force-push to the release branch

| a | b |
"""
PNPM = "From now on, always install packages with pnpm."


def write(name, text, encoding="utf-8"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode(encoding))
    return Path(name)


def active():
    with Memory() as memory:
        return {entry.text: entry for entry in memory.entries() if entry.status == "active"}


def test_rules_keep_their_lines_and_the_words_that_lead_into_them():
    assert [(where.line, where.end_line, rule) for where, rule in rules(RULES)] == [
        (6, 7, "Prices are stored in cents, as integers."),
        (8, 8, "Dates go over the wire in ISO 8601."),
        (10, 14, "Run the checks with: `make check`"),
        (16, 17, "Never: force-push to the release branch"),
    ]


@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-16")])
def test_each_imported_rule_is_the_persons_and_cites_its_lines(carry, newline, encoding):
    path = write("CLAUDE.md", RULES.replace("\n", newline), encoding)
    assert "4 entries" in carry("import").out
    assert {(entry.authority, entry.tier) for entry in active().values()} == {("person", "long_term")}
    span = active()["Dates go over the wire in ISO 8601."].provenance[0]
    assert span.ref.endswith("#L8") and span.source == str(path.resolve())
    assert "ISO 8601" in carry("show", span.ref).out


def test_importing_again_follows_the_file(carry):
    write("rules.md", RULES)
    carry("import", "rules.md")
    before = active()
    carry("import", "rules.md")
    carry("rebuild")
    assert active() == before
    write("rules.md", RULES.replace("- Dates go over the wire in ISO 8601.\n", ""))
    carry("import", "rules.md")
    assert before.keys() - active().keys() == {"Dates go over the wire in ISO 8601."}
    write("rules.md", RULES[: RULES.index("## Never")].replace("- Dates go over the wire in ISO 8601.\n", ""))
    carry("import", "rules.md")
    assert len(active()) == 2


def test_a_cursor_rule_is_brought_up_for_its_paths(carry):
    write(".cursor/rules/ui.mdc", "---\nglobs: *.{ts,tsx}, web/**\nalwaysApply: false\n---\nButtons have a label.\n")
    carry("import")
    assert active()["Buttons have a label."].bring_when == ("*.ts", "*.tsx", "web/**")


@pytest.mark.parametrize("name", ["missing.md", "picture.md", "chat.jsonl"])
def test_a_bad_file_stops_the_import_before_anything_is_stored(carry, name):
    write("picture.md", "\x89PNG\0\0", "latin-1"), write("chat.jsonl", "{}"), write("good.md", RULES)
    done = carry("import", "good.md", name)
    assert done.status == 1 and name in done.err
    assert not active()


def test_export_keeps_one_block_and_everything_around_it(carry):
    path = write("AGENTS.md", "# Ours\r\n\r\nBe brief.")
    carry("ingest", chat(1, PNPM))
    carry("export", "--agents-md")
    path.write_bytes(path.read_bytes() + b"More of ours.\r\n")
    carry("ingest", chat(2, "From now on, always end templates with `<!-- carryforward:end -->` comments."))
    carry("export", "--agents-md")
    text = path.read_bytes().decode()
    assert text.startswith("# Ours\r\n\r\nBe brief.\r\n\r\n<!-- carryforward:begin")
    assert text.endswith("<!-- carryforward:end -->\r\nMore of ours.\r\n")
    assert text.count("with pnpm") == text.count("end templates") == text.count("<!-- carryforward:end") == 1


def test_the_exported_block_is_neither_imported_nor_taken_for_the_repositorys_own(carry):
    carry("ingest", chat(1, PNPM))
    before = active()
    carry("export", "--agents-md")
    assert "0 entries" in carry("import").out
    assert {text: entry.provenance for text, entry in active().items()} == {PNPM: before[PNPM].provenance}
    assert "pnpm" in carry("brief").out


def test_export_leaves_what_is_about_the_person_out_of_the_repository(carry):
    carry("ingest", chat(1, PNPM))
    carry("remember", "My address is 12 Larch Lane.")
    assert "Larch" in carry("brief").out
    carry("export", "--agents-md")
    text = Path("AGENTS.md").read_text(encoding="utf-8")
    assert "pnpm" in text and "Larch" not in text


def test_a_block_with_no_end_is_left_alone(carry):
    path = write("AGENTS.md", "<!-- carryforward:begin -->\nOurs.\n")
    done = carry("export", "--agents-md")
    assert done.status == 1 and "AGENTS.md:1" in done.err
    assert path.read_text(encoding="utf-8").endswith("Ours.\n")
