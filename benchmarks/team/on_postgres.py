"""A `Memory` that starts from an empty PostgreSQL schema, for a benchmark that takes the module to score.

PYTHONPATH=benchmarks/team:. python benchmarks/team/cluster.py python SCORE.py brief --module on_postgres
"""

import os
from contextlib import ExitStack
from unittest.mock import patch

import carryforward
from tests.engines import fresh_schema


class Memory(carryforward.Memory):
    def __init__(self, project=None, home=None):
        self._stack = ExitStack()
        url = self._stack.enter_context(fresh_schema())
        self._stack.enter_context(patch.dict(os.environ, CARRY_DATABASE_URL=url))
        super().__init__(project, home)
        assert self._space.database.shared

    def close(self):
        super().close()
        self._stack.close()
