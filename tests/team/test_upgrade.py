"""team_0003.tar.gz is what version 0.1.0 left of a server and two laptops. Never make it anew.

That version had given Bob all of Ada's lines but the one about food.
"""

import json
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from carryforward.opening import open_project
from carryforward.project import identity
from carryforward.server import worker
from carryforward.store import projects
from tests.rules import LINT, MONEY
from tests.teams import holding, opening

SHOP = ("--project", "shop")
WRITTEN = "Standups move when Noor has physiotherapy."


@pytest.fixture(autouse=True)
def released(tmp_path):
    with tarfile.open(Path(__file__).with_name("team_0003.tar.gz")) as archive:
        for member in archive:
            (tmp_path / member.name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / member.name).write_bytes(archive.extractfile(member).read())


def test_what_the_old_rule_shared_goes_back_to_its_owner_who_is_asked(server, laptop, tmp_path, monkeypatch):
    for link in tmp_path.glob("*/connections/*.json"):
        link.write_text(json.dumps(json.loads(link.read_bytes()) | {"url": server.url}), encoding="utf-8")
    ada, bob = laptop("ada", connected=False), laptop("bob", connected=False)
    assert holding(bob.home, "dialysis") and holding(bob.home, "physiotherapy")
    worker.screen(server.home, server.database)  # as `carry serve` does before it listens
    assert server.member("bob").finds("dialysis", "physiotherapy", "linter", "cents") == {"cents"}
    with closing(open_project("shop", ada.home)) as space, space.database.writing() as connection:
        projects.give_aliases(connection, space.project, [f"{identity.FOLDER}{Path.cwd()}"])  # a hook goes by folder
    assert ada("sync").err == bob("sync", *SHOP).err == ""
    assert holding(bob.home, "dialysis") == holding(bob.home, "physiotherapy") == []
    hers = {entry["text"]: entry["id"] for entry in ada("list", "--json", *SHOP).json}
    assert len(hers) == 4

    assert "3 entries from your team: run `carry review`" in opening(ada, monkeypatch)
    asked = ada("review", *SHOP).out
    assert ("dialysis" in asked, WRITTEN in asked, "vegetarian" in asked) == (True, True, False)
    for text in (LINT, WRITTEN):
        ada("edit", hers[text], "--scope", "project", *SHOP)
    bob("sync", *SHOP)
    assert {entry["text"] for entry in bob("list", "--json", *SHOP).json} == {LINT, WRITTEN, MONEY}
    assert "Answer in British English." in bob("brief", *SHOP).out
