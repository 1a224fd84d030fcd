"""The manual's examples run, its links lead somewhere, and its lists are whole."""

import re
from pathlib import Path

import pytest

import carryforward
from carryforward.cli import app
from carryforward.kinds import Authority, Kind, Status, Tier
from carryforward.text import one_line
from carryforward.transcripts.formats import neutral

ROOT = Path(__file__).parent.parent
FENCED = re.compile(r"```(\w*)\n(.*?)```", re.DOTALL)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def example(name, language, having=""):
    [code] = [code for marked, code in FENCED.findall(page(name)) if marked == language and having in code]
    return code


def prose(path):
    return FENCED.sub("", path.read_text(encoding="utf-8"))


def anchors(path):
    headings = re.findall(r"^#+ (.*)", prose(path), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_the_api_example_runs():
    exec(example("api.md", "python", "memory.ingest"), names := {})
    assert names["entry"].text == "Always use pnpm, because the lockfile is shared."


def test_the_training_example_runs():
    exec(example("api.md", "python", "memory.feedback"), names := {})
    assert names["note"].task == "Deploy the billing service"


def test_the_readmes_opening_is_what_the_demo_prints(carry):
    [opening] = [code for marked, code in FENCED.findall(page("../README.md")) if marked == "text"]
    assert one_line(opening) == one_line(carry("demo", "--json").json["text"])
    assert one_line(opening) in one_line(carry("demo").out)


def test_the_readme_lists_every_page():
    assert [path.name for path in ROOT.glob("docs/*.md") if f"(docs/{path.name})" not in page("../README.md")] == []


def test_every_public_name_is_documented():
    methods = [name for name in vars(carryforward.Memory) if not name.startswith("_")]
    assert [name for name in [*carryforward.__all__, *methods] if f"`{name}" not in page("api.md")] == []


def test_every_word_of_an_entrys_vocabularies_is_explained():
    assert [word for word in [*Kind, *Authority, *Status, *Tier] if f"`{word}`" not in page("entries.md")] == []


def test_the_neutral_example_is_read_as_described():
    session = neutral.read(example("formats.md", "jsonl"))
    assert session.problems == []
    assert [event.speaker for event in session.events] == ["person", "agent", "agent"]
    assert any(event.call and event.call.failed for event in session.events)


def test_the_table_of_commands_lists_them_all():
    table = page("reference.md").partition("--help")[0]
    assert [name for name in app.modules() if not re.search(rf"`carry {name}\b", table)] == []


@pytest.mark.parametrize(
    "path", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda path: path.name
)
def test_links_lead_somewhere(path):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(path)):
        target = path.parent / name if name else path
        assert target.exists()
        assert not anchor or anchor in anchors(target)
