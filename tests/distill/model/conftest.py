from contextlib import closing

import pytest

from carryforward.distill.model.model_pass import review_if_enabled
from carryforward.opening import open_project
from tests.scripted_model import ScriptedModel


@pytest.fixture
def space(home):
    with closing(open_project("shop", home)) as opened:
        yield opened


@pytest.fixture
def model(monkeypatch):
    return ScriptedModel(monkeypatch)


@pytest.fixture
def review(memory, space, model):
    def run(files, *answers, **options):
        memory.ingest(files)
        model.will_say(*answers)
        return review_if_enabled(space, force=True, **options)

    return run
