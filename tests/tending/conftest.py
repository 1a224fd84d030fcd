from tests.tree.conftest import no_detached_worker, space  # noqa: F401
