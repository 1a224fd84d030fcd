from tests.teams import server  # noqa: F401
