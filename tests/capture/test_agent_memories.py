import json
import os
import re
from pathlib import Path

import pytest

from carryforward import Memory
from carryforward.distill.memories.outdated import Rulings
from carryforward.edits import writing
from carryforward.store.records import MemoryFile
from carryforward.team import wire
from tests.hooked import Agent, tell, work

SANDBOX = "The payment sandbox rejects refunds over 500 euros."
QUEUE = "The thumbnail queue drops jobs when the worker restarts."
FIXTURES = "The invoice fixtures come from the anonymised ledger."
PNPM = "From now on, always install packages with pnpm."
NPM = "This project uses npm as its package manager."
CENTS = "From now on, always store prices in cents."
REFUNDS = "Why does the payment sandbox reject refunds over 500 euros?"


@pytest.fixture(autouse=True)
def on_this_machine(engine):
    if engine != "sqlite":
        pytest.skip("memories are not put in a shared database")


def write(path, text, *, old=True):
    (path := Path(path)).parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    if old:
        os.utime(path, (1.7e9, 1.7e9))
    return path


def claudes(name, text, folder=None, **when):
    slug = re.sub(r"[^a-zA-Z0-9]", "-", str(folder or Path.cwd()))
    return write(Path.home() / ".claude/projects" / slug / "memory" / name, text, **when)


def group(folder, line):
    return (
        f"# Task Group: work\nscope: some work\napplies_to: cwd={folder}; reuse_rule=here\n\n## Task 1: mend it\n\n"
        f"### keywords\n\n- queue, worker, jobs\n\n## Reusable knowledge\n\n- {line} [Task 1]\n\n"
    )


def held():
    with Memory() as memory:
        return {entry.text: entry for entry in memory.entries() if entry.status == "active"}


def change(how, text, *arguments):
    with Memory() as memory:
        assert how(memory._space, held()[text].id, *arguments).outcome == "saved"


def test_each_agents_lines_of_this_project_are_taken_as_its_words(carry, tmp_path):
    claudes("MEMORY.md", "# Index\n- [Sandbox](sandbox.md) — limits on refunds\n")
    claudes(
        "sandbox.md",
        f"---\nname: sandbox\n---\n{SANDBOX}\n\n**Why:** it mimics a bank.\n\nHow to apply: keep them small.",
    )
    claudes("MEMORY.md", "- Another project's secret plan.", tmp_path / "work-admin")
    (tmp_path / "work/vendor/.git").mkdir(parents=True)
    others = [tmp_path / "other", tmp_path / "work/vendor", f"{Path.cwd()} and cwd={tmp_path / 'user'}"]
    groups = [group(Path.cwd() / "api", QUEUE), *(group(one, "Another project's plan.") for one in others)]
    write(Path.home() / ".codex/memories/MEMORY.md", "".join(groups))
    write(Path.home() / ".gemini/tmp/work/.project_root", str(Path.cwd()))
    ours = f"<recalled-memory>\n- Ours, in a fence.\n</recalled-memory>\n- {CENTS} (2026-06-21, sessions/a-b#L4)\n"
    write(Path.home() / ".gemini/tmp/work/memory/MEMORY.md", f"- {FIXTURES}\n{ours}<private>\n- Not this line.\n")
    assert "Holding 3 lines of your agents' own memories" in carry("import").out
    assert {text: (entry.authority, entry.provenance[0].ref) for text, entry in held().items()} == {
        f"{SANDBOX} Why: it mimics a bank.": ("agent", "memory/claude/sandbox.md"),
        QUEUE: ("agent", "memory/codex/MEMORY.md"),
        FIXTURES: ("agent", "memory/gemini/MEMORY.md"),
    }
    assert QUEUE in carry("show", "memory/codex/MEMORY.md").out
    assert QUEUE in carry("search", "thumbnail queue").out
    assert QUEUE in carry("note", "Why does the thumbnail queue drop jobs?").out


@pytest.mark.parametrize(
    ("settings", "taken"), [(".claude/settings.local.json", [QUEUE]), ("~/.claude/settings.json", [])]
)
def test_a_moved_memory_is_taken_only_where_it_is_this_projects_alone(carry, settings, taken):
    write(Path(settings).expanduser(), json.dumps({"autoMemoryDirectory": "~/notes"}))
    write(Path.home() / "notes/MEMORY.md", f"- {QUEUE}")
    carry("ingest")
    assert list(held()) == taken


def test_a_line_reaches_the_other_agents_as_an_observation_and_follows_its_file():
    file = claudes("sandbox.md", f"{SANDBOX}\n\nAlways skip the payment sandbox for refunds over 500 euros in tests.")
    tell(CENTS)
    codex, claude = Agent("one", "codex"), Agent("two")
    assert "sandbox" not in codex.start() + claude.start() + claude.prompt(REFUNDS)
    cue = codex.prompt(REFUNDS)
    assert f"not confirmed by the person: {SANDBOX} (2023-11-14, memory/claude/sandbox.md)" in cue
    assert "Always skip" not in cue
    file.unlink()
    tell("Thanks.", session="later")
    assert list(held()) == [CENTS]
    assert f'No longer holds, so do not act on it: "{SANDBOX}"' in codex.prompt("Go on.")


def test_it_is_redacted_stays_on_this_machine_and_stays_forgotten(carry, home):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    file = claudes("MEMORY.md", f"- {SANDBOX}\n- {QUEUE}\n- The deploy token is {token}\n")
    carry("ingest"), carry("ingest")
    with Memory() as memory:
        (record,) = memory._space.journal().of(MemoryFile)
    assert token not in "".join(record.lines) and MemoryFile.__name__ not in wire.KINDS
    change(writing.keep, QUEUE, True)
    carry("export", "out"), carry("export", "--agents-md")
    assert not [path for path in Path.cwd().rglob("*.*") if re.search("thumbnail|sandbox", path.read_text("utf-8"))]
    done = carry("forget", held()[SANDBOX].id, "--yes", "--json").json
    assert done["erased"] and str(file) in done["out_of_reach"]
    write(file, f"- {FIXTURES}\n- {SANDBOX}\n")
    carry("ingest")
    assert held().keys() == {FIXTURES, QUEUE}  # the pinned line outlives its file
    assert not [path for path in home.rglob("*") if path.is_file() and b"rejects refunds" in path.read_bytes()]


def test_the_persons_words_make_an_entry_of_their_own(carry):
    claudes("MEMORY.md", f"- {SANDBOX}\n- Always store prices in cents.\n")
    tell(CENTS)
    assert held().keys() == {SANDBOX, CENTS} and len(held()[CENTS].provenance) == 1
    carry("remember", SANDBOX)
    assert (held()[SANDBOX].authority, len(held()[SANDBOX].provenance)) == ("person", 1)


@pytest.mark.parametrize("old", [True, False])
def test_only_the_agent_whose_memory_is_older_than_the_persons_word_is_told(carry, old):
    file = claudes("tools.md", NPM) if old else None
    tell(PNPM)
    if not old:
        claudes("tools.md", NPM, old=False), carry("ingest")
    told = f'- Your memory file {file} says "{NPM}" That no longer holds. Instead: {PNPM} ('
    opening = Agent("one").start()
    assert (told in opening, "memory file" in opening) == (old, old)
    assert NPM not in Agent("two", "codex").start() and list(held()) == [PNPM]


def test_what_counts_as_a_contradiction(carry):
    fridays = "Release notes go to the mailing list on Fridays."
    carry("remember", PNPM), carry("remember", fridays)
    change(writing.retire, fridays)
    lines = [NPM, fridays, "The docs site uses npm.", "We used to use npm.", "Use pnpm, not npm.", "Never use npm."]
    lines += ["Release notes go to the wiki on Fridays.", "The mailing list has release notes."]
    with Memory() as memory:
        assert list(filter(Rulings(memory.entries()).against, lines)) == [NPM, fridays]


def test_an_agent_is_not_given_what_it_loads():
    dates, logs, names = (
        f"From now on, always {one}."
        for one in ("write dates in ISO 8601", "log in JSON", "name branches after tickets")
    )
    write(".claude/rules/money/cents.md", "Always store prices in cents.")
    write(".claude/rules/api.md", "---\npaths:\n  - api/**\n---\nAlways write dates in ISO 8601.")
    write(Path.home() / ".claude/rules/tools.md", "Install packages with pnpm.")
    write(Path.home() / ".gemini/GEMINI.md", "Always store prices in cents.")
    write("AGENTS.md", "Always log in JSON.")
    claudes("MEMORY.md", "- Always name branches after tickets.")
    rules = [CENTS, PNPM, dates, logs, names]
    tell(*rules)

    def given(client, session):
        opening = Agent(session, client).start()
        return [rule for rule in rules if rule in opening]

    assert given("claude", "one") == [dates]
    assert given("codex", "two") == [CENTS, PNPM, dates, names]
    assert given("gemini", "three") == [PNPM, dates, logs, names]
    write("CLAUDE.md", "Be brief.")
    tell("Thanks.", session="later")
    assert given("claude", "four") == [dates, logs]


def test_the_exported_block_is_plain_is_not_given_again_and_is_retracted(carry):
    tell(PNPM, CENTS)
    change(writing.keep, CENTS, True)
    carry("remember", "Use bullet points in summaries.", "--kind", "instruction")
    carry("remember", "TODO: move the invoices.")
    old = f"<recalled-memory>\n## Decisions\n- {PNPM} (2026-06-21, sessions/a-b#L4)\n</recalled-memory>"
    path = write(
        "AGENTS.md", f"# Ours\n\n<!-- carryforward:begin Written by us. -->\n{old}\n<!-- carryforward:end -->\n"
    )
    carry("ingest")
    assert PNPM not in Agent("first", "codex").start()
    carry("export", "--agents-md")
    assert re.sub("<!--.*-->", "MARK", path.read_text(encoding="utf-8")) == (
        f"# Ours\n\nMARK\n\n## Constraints\n\n- {CENTS}\n\n## Decisions\n\n- {PNPM}\n\n"
        "## Instructions\n\n- Use bullet points in summaries.\n\nMARK\n"
    )
    codex = Agent("one", "codex")
    given = codex.start() + codex.prompt("Store the prices in cents and install packages.")
    assert re.findall("(?m)^- .*(pnpm|cents|bullet|invoices)", given) == ["invoices"]
    assert len(re.findall("pnpm|cents|bullet|invoices", Agent("two", "gemini").start())) == 4
    carry("remember", "From now on, always install packages with bun.")
    work()
    assert f'- AGENTS.md says "{PNPM}" That no longer holds. Instead: From now on' in Agent("three", "codex").start()
    assert "pnpm" not in Agent("four", "gemini").start()


def test_an_exported_line_that_was_reworded_or_undone_is_said_to_be_out_of_date(carry, home):
    carry("remember", CENTS), carry("remember", PNPM)
    carry("export", "--agents-md")
    carry("review", "--undo", carry("review", "--log", "--json").json[0]["id"])
    (index,) = home.rglob("INDEX.md")
    index.write_text(index.read_text(encoding="utf-8").replace("cents", "whole pence"), encoding="utf-8")
    carry("list")
    opening = Agent("one", "codex").start()
    assert f'- AGENTS.md says "{PNPM}" That no longer holds.\n' in opening
    assert re.search(f'- AGENTS.md says "{CENTS}" That no longer holds. Instead: .*whole pence', opening)
