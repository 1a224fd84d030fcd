from contextlib import closing

import pytest

from carryforward.pipeline.workspace import Workspace


@pytest.fixture
def space(home):
    with closing(Workspace.open("shop", home)) as opened:
        yield opened
