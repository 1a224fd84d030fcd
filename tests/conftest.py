"""Every test runs in a scratch home, with none of the caller's agent folders or settings."""

import gc
import json
import os
from contextlib import nullcontext
from dataclasses import dataclass

import pytest
from sqlalchemy import event

from carryforward import Memory
from carryforward.cli import rehearsal
from carryforward.cli.app import run
from carryforward.hook import jobs
from carryforward.store import database, sqlite
from tests import engines

KEPT_VARIABLES = {"PATH", "SYSTEMROOT", "TMPDIR", "PYTEST_CURRENT_TEST", "CI"}


def pytest_addoption(parser):
    parser.addoption("--on-postgres", action="store_true", help="Run on PostgreSQL the tests that name no engine.")


def pytest_generate_tests(metafunc):
    if metafunc.definition.get_closest_marker("both_engines"):
        metafunc.parametrize("engine", ["sqlite", pytest.param("postgres", marks=pytest.mark.postgres)], indirect=True)
    elif metafunc.definition.get_closest_marker("postgres"):
        metafunc.parametrize("engine", ["postgres"], indirect=True)


def pytest_collection_modifyitems(config, items):
    if not engines.SERVER:
        config.hook.pytest_deselected(items=[item for item in items if item.get_closest_marker("postgres")])
        items[:] = [item for item in items if not item.get_closest_marker("postgres")]


def pytest_collection_finish():
    """The collector would go through every imported module again and again."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since tests also wait for the disk and for other processes."""
    return (os.cpu_count() or 1) + 1


def pytest_terminal_summary(terminalreporter):
    if not engines.SERVER:
        terminalreporter.write_line("Left out: the tests that need PostgreSQL. .ci/checks/postgres runs them.")


@pytest.fixture(autouse=True)
def engine(home, monkeypatch, request):
    """SQLite, unless the test is marked `both_engines`: then it is run on a PostgreSQL schema of its own as well."""
    name = getattr(request, "param", "postgres" if request.config.getoption("on_postgres") else "sqlite")
    with engines.fresh_schema() if name == "postgres" else nullcontext() as url:
        if url:
            monkeypatch.setenv("CARRY_DATABASE_URL", url)
        yield name


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, request):
    """CARRY_HOME. The test starts in an empty folder beside it."""
    for name in os.environ.keys() - KEPT_VARIABLES:
        monkeypatch.delenv(name)
    for name in ("user", "work"):
        (tmp_path / name).mkdir()
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("USERPROFILE", str(tmp_path / "user"))
    monkeypatch.setenv("CARRY_HOME", str(tmp_path / "carry"))
    monkeypatch.setenv("PYTHONPATH", str(request.config.rootpath / "src"))
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "carry"


@pytest.fixture(scope="session")
def empty_store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("empty")
    database.Database(folder, "").close()
    return (folder / database.FILE).read_bytes()


@pytest.fixture(autouse=True)
def quick_new_stores(empty_store, monkeypatch, request):
    """Running every migration for each new home would take a fifth of the suite's time. The store's own tests do."""
    migrate = database.Database._migrate

    def from_a_copy(store):
        if store.shared or store.backend.path.exists():
            return migrate(store)
        partial = store.backend.path.with_suffix(".partial")
        partial.write_bytes(empty_store)
        return partial.replace(store.backend.path)

    if request.path.parent.name != "store":
        monkeypatch.setattr(database.Database, "_migrate", from_a_copy)


@pytest.fixture(scope="session", autouse=True)
def sql_compiled_once():
    """Each store has an engine of its own, which would compile every statement anew: a tenth of the suite's time."""
    make, first, compiled = sqlite.create_engine, [], {}

    def sharing(*arguments, **options):
        made = make(*arguments, execution_options={"compiled_cache": compiled}, **options)
        event.listen(made, "connect", lambda connection, _: connection.execute("PRAGMA synchronous = OFF"))
        first[:] = first or [made.dialect]
        made.dialect = first[0]  # it is part of the cache's key
        return made

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sqlite, "create_engine", sharing)
        yield


@pytest.fixture(autouse=True)
def no_detached_worker(request, monkeypatch):
    """Tests run the worker themselves, so that none has to wait. Those in test_process.py start real ones."""
    if request.path.name != "test_process.py":
        monkeypatch.setattr(jobs.Queue, "start_worker", lambda self: None)
        monkeypatch.setattr(jobs, "_LONGEST_WAIT", 0)


@pytest.fixture(autouse=True)
def no_rehearsal(request, monkeypatch):
    """It goes through each `carry ingest` a second time, for a record that only its own tests read."""
    if request.path.name != "test_idle.py" and request.path.parent.name != "forget":
        monkeypatch.setattr(rehearsal, "leave_record", lambda *_: None)


@pytest.fixture
def memory(home, engine):
    with Memory(project="shop", home=home) as opened:
        yield opened


@pytest.fixture
def space(memory):
    return memory._space


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def carry(capsys, monkeypatch):
    """Runs the command line in this process: `carry("list", "--json").json`. A bug raises, with its traceback."""

    def call(*arguments):
        capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Result(status, *capsys.readouterr())

    monkeypatch.setenv("CARRY_DEBUG", "1")
    return call
