from tests.teams import laptop, server  # noqa: F401
