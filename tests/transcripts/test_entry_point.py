"""The example in docs/formats.md, installed as another package would be."""

import re
import sys

import pytest

from carryforward.transcripts.registry import _loaded
from tests.chats import chat
from tests.rules import LINT


@pytest.fixture
def installed(tmp_path, monkeypatch, request):
    page = (request.config.rootpath / "docs" / "formats.md").read_text(encoding="utf-8")
    examples = dict(re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL))
    group, name, module = re.match(r'\[project\.entry-points\."(.+)"\]\n(\w+) = "(\w+)"', examples["toml"]).groups()
    info = tmp_path / "site" / f"{module}-1.0.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {module}\nVersion: 1.0\n", encoding="utf-8")
    (info / "entry_points.txt").write_text(f"[{group}]\n{name} = {module}\n", encoding="utf-8")
    (info.parent / f"{module}.py").write_text(examples["python"], encoding="utf-8")
    monkeypatch.syspath_prepend(info.parent)
    _loaded.cache_clear()
    yield info.parent / f"{module}.py"
    _loaded.cache_clear()
    sys.modules.pop(module, None)


def test_another_packages_reader_gets_its_files(installed, memory, tmp_path):
    log = tmp_path / "notes.txt"
    log.write_text("pairlog 1\nme: From now on, always use pnpm, never npm.\nbot: Switching.\n", encoding="utf-8")
    memory.ingest([log])
    assert "pnpm" in memory.brief().text


def test_a_reader_that_cannot_be_imported_is_reported_and_the_others_work(installed, carry, tmp_path):
    installed.write_text("import a_library_that_is_gone\n", encoding="utf-8")
    log = tmp_path / "notes.txt"
    log.write_text("pairlog 1\nme: Hello.\n", encoding="utf-8")
    report = carry("ingest", log, chat(1, LINT), "--json").json
    assert report["added"] == 1
    assert "a_library_that_is_gone" in report["problems"][0]["cause"]
    assert "FIX  readers: the reader pairlog could not be loaded" in carry("doctor").out
