"""config.toml and its overrides, as the commands see them."""

import pytest

from tests.chats import chat
from tests.rules import LINT, MIGRATIONS, MONEY


@pytest.fixture
def settings(carry, home):
    carry("ingest", chat(1, LINT, MONEY, MIGRATIONS))
    return home / "config.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_a_setting_is_read_and_a_variable_overrides_it(carry, settings, monkeypatch, encoding):
    settings.write_bytes("# café\r\n[brief]\r\nsize = 1\r\n".encode(encoding))
    assert len(carry("brief", "--json").json["items"]) == 1
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "2")
    assert len(carry("brief", "--json").json["items"]) == 2


@pytest.mark.parametrize("text", ["[Brief]\nSIZE = 1", "[brief]\rsize = 1\r", "[brief]\nsize\xa0=\xa01"])
def test_letter_case_line_ends_and_pasted_spaces_change_nothing(carry, settings, text):
    settings.write_bytes(text.encode())
    assert len(carry("brief", "--json").json["items"]) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[brief]\nsize = ", "Invalid value"),
        ("[brief]\nsise = 3", "The settings are size"),
        ("[brief]\nsize = -1", "size"),
        ("[brief.caps]\nrule = 1", "'rule'"),
        ("\1\2\3", "a binary file"),
        ("brief = 3", "as a table"),
        ("[breif]\nsize = 3", "`breif` is not known"),
        ("size = 3", "goes under one of [brief]"),
    ],
)
def test_a_bad_setting_is_named(carry, settings, text, cause):
    settings.write_text(text, encoding="utf-8")
    result = carry("brief")
    assert result.status == 1
    assert str(settings) in result.err
    assert cause in result.err


def test_a_bad_variable_is_named(carry, monkeypatch):
    monkeypatch.setenv("CARRY_BRIEF_SIZE", "many")
    assert "CARRY_BRIEF_SIZE" in carry("brief").err


def test_weights_that_cannot_be_read_are_named_and_the_entries_stay(carry, settings):
    settings.write_text('[scoring]\nweights = "absent.json"', encoding="utf-8")
    assert "absent.json cannot be used" in carry("rebuild").err
    settings.unlink()
    assert len(carry("brief", "--json").json["items"]) == 3
