"""tree -> rows -> tree is the identity, however the files were saved."""

import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from carryforward import Memory
from carryforward.consolidating import consolidate
from carryforward.edits import writing
from carryforward.entries import paths, schemas
from carryforward.errors import InvalidError
from carryforward.kinds import Kind
from carryforward.review import undo_log
from tests.chats import chat
from tests.writers import SKILL_PATH

AWKWARD = [
    "---",
    "#",
    ": ",
    "- ",
    '"',
    "'",
    "\\",
    "[a, b]",
    "<!-- x -->",
    "(log/1)",
    "no",
    "null",
    "é",
    "日本",
    "😀",
    "*",
]
words = st.lists(st.sampled_from(AWKWARD) | st.text("abcXYZ019 ", min_size=1, max_size=6), max_size=5).map("".join)
lines = words.map(lambda text: f"Note {text}".strip())
entries = st.fixed_dictionaries(
    {
        "kind": st.sampled_from([str(kind) for kind in Kind]),
        "carry": st.sampled_from(["auto", "always", "never"]),
        "tier": st.sampled_from(["working", "long_term"]),
        "carry_value": st.integers(0, 50).map(lambda tenths: tenths / 10),
        "bring_when": st.lists(lines, min_size=1, max_size=2).map(tuple),
        "folder": st.lists(st.sampled_from(["a", "b c", "日本"]), max_size=3),
        "text": st.lists(lines, min_size=1, max_size=3).map("\n\n".join),
    }
)


def reordered(text):
    found = re.match(r"---\n(kind: .*?)\n---\n", text, re.DOTALL)
    return text.replace(found[1], "\n".join(found[1].split("\n")[::-1]), 1) if found else text


SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "reordered keys": lambda text: reordered(text).encode(),
    "star bullets": lambda text: re.sub(r"(?m)^- ", "* ", text).encode(),
    "no last newline": lambda text: text.rstrip("\n").encode(),
}


def files_of(top):
    found = (path for path in top.rglob("*") if path.is_file() and not path.name.startswith("."))
    return {path.relative_to(top).as_posix(): path.read_text(encoding="utf-8") for path in found}


@settings(max_examples=12, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(entries, min_size=1, max_size=4), lines)
def test_files_that_become_rows_come_back_the_same(wanted, line):
    with tempfile.TemporaryDirectory(dir=Path.cwd()) as home, Memory("shop", home) as memory:
        top = memory._space.tree
        written = {SKILL_PATH: f"---\nname: cut-release\ndescription: {json.dumps(line)}\n---\n{line}\n"}
        for number, entry in enumerate(wanted):
            fields = {name: value for name, value in entry.items() if name not in ("folder", "text")}
            head = "".join(f"{name}: {json.dumps(value, ensure_ascii=False)}\n" for name, value in fields.items())
            written["/".join(["knowledge", *entry["folder"], f"{number}.md"])] = (
                f"---\n{head}---\n{number}. {entry['text']}"
            )
        for path, text in written.items():
            (top / path).parent.mkdir(parents=True, exist_ok=True)
            (top / path).write_text(text, encoding="utf-8")
        rows, published = memory.entries(), files_of(top)
        assert published[SKILL_PATH] == written.pop(SKILL_PATH)
        for path, text in written.items():
            (before, old), (after, new) = schemas.entry(path, text), schemas.entry(path, published[path])
            assert (after.model_dump(include=before.model_fields_set), new.body) == (
                before.model_dump(exclude_unset=True),
                old.body,
            )

        changes = undo_log.every(memory._space)
        for path, text in published.items():
            (top / path).write_text(text, encoding="utf-8")
        assert (memory.entries(), files_of(top), undo_log.every(memory._space)) == (rows, published, changes)


def test_however_files_are_saved_they_read_the_same(memory, space):
    memory.ingest(chat(1, "Never commit directly to the main branch.", "NO!!! Stop, that is the wrong file!"))
    writing.instruct(space, "Be brief.")
    writing.save(space, SKILL_PATH, "---\nname: cut-release\ndescription: Cuts one.\n---\nTag it.\n")
    writing.save(space, paths.TOOLS, schemas.TOOLS_EXAMPLE)
    before = memory.entries(), memory.brief().text
    for name, save in SAVED.items():
        for path, text in files_of(space.tree).items():
            (space.tree / path).write_bytes(save(text))
        consolidate(space)
        assert (memory.entries(), memory.brief().text) == before, name


@pytest.mark.parametrize(
    "path",
    [
        "../x.md",
        "knowledge/../../x.md",
        "knowledge\\..\\x.md",
        "C:/x.md",
        "knowledge/.git/x.md",
        "knowledge/a\0.md",
        "knowledge/nul.md",
        "sessions/a/b.md",
        "instructions/x.md",
        "knowledge/a/b/c/d/e.md",
        "knowledge/a/README.md",
    ],
)
def test_a_path_outside_the_writable_tree_is_refused(path):
    with pytest.raises(InvalidError, match="A valid example"):
        paths.writable(path)


@pytest.mark.parametrize(
    ("path", "text", "fault"),
    [
        (SKILL_PATH, "Just steps.", "1: front matter: it is missing"),
        (SKILL_PATH, "---\nname: other\ndescription: x\n---\nSteps.", "2: name: it must equal"),
        (SKILL_PATH, "---\nname: cut-release\ndescription: x\nversion: 2\n---\nSteps.", "4: version: there is no such"),
        (
            SKILL_PATH,
            "---\nname: cut-release\ndescription: Use when: asked\n---\nSteps.",
            "3: front matter: this is not",
        ),
        (paths.TOOLS, '{"tools": [\n{"name": "a",}]}', "2: JSON"),
        pytest.param(paths.TOOLS, f'{{"tools": {"9" * 5000}}}', "a number is too long", id="a huge number"),
        (paths.TOOLS, '{"tools": [{"name": "a"}]}', "tools.0.description: it is required"),
        (paths.AGENTS, "- One\n<<<<<<< mine\n", "2: text: a merge conflict"),
    ],
)
def test_a_refusal_has_the_field_the_cause_and_an_example_that_is_valid(path, text, fault):
    with pytest.raises(InvalidError, match=fault) as refused:
        schemas.document(path, text)
    schemas.document(path, refused.value.example)
