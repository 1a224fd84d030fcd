import pytest


@pytest.fixture
def space(memory):
    return memory._space
