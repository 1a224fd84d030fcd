import importlib
import shlex
import sys
from importlib import metadata, util

import pytest

from carryforward import extras

LISTED = ["typer<1,>=0.15", "psycopg[binary]<4,>=3.2; extra == 'postgres'", 'numpy<3; extra == "semantic"']


@pytest.fixture(autouse=True)
def installed(monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda _: LISTED)
    monkeypatch.setattr(sys, "executable", "/my tools/python")


def command(extra):
    return shlex.split(extras.needed(extra, by="This").partition("Run: ")[2])


def test_the_command_names_this_python_and_the_extras_own_packages(monkeypatch):
    monkeypatch.setattr(util, "find_spec", lambda _: True)
    assert command("postgres") == ["/my tools/python", "-m", "pip", "install", "psycopg[binary]<4,>=3.2"]


def test_an_environment_without_pip_is_given_uvs_command(monkeypatch):
    monkeypatch.setattr(util, "find_spec", lambda _: None)
    assert command("semantic") == ["uv", "pip", "install", "--python", "/my tools/python", "numpy<3"]


@pytest.mark.parametrize("name", ["anthropic", "deepagents", "langgraph"])
def test_an_adapter_names_its_extra(monkeypatch, name):
    for module in [name, *(module for module in sys.modules if module.startswith(f"{name}."))]:
        monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"carryforward.adapters.{name}", raising=False)
    with pytest.raises(ModuleNotFoundError, match=f"needs the `{name}` extra"):
        importlib.import_module(f"carryforward.adapters.{name}")


def test_windows_quotes_with_double_quotes_and_only_where_it_must(monkeypatch):
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        words = [extras.shell_word(word) for word in (r"C:\Python\python.exe", r"C:\Program Files\python.exe")]
    assert words == [r"C:\Python\python.exe", r'"C:\Program Files\python.exe"']
