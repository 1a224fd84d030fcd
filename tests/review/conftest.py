from tests.tree.conftest import space, worker_at_hand  # noqa: F401
