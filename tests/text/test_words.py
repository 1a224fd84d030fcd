import pytest
from hypothesis import given
from hypothesis import strategies as st

from carryforward.hook.words import keys
from carryforward.recall.index.words import terms_of
from carryforward.text import phrases
from carryforward.text.terms import terms
from carryforward.text.words import identifiers, names, spaced, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run getUserName, then get_user_name.", "run get user name then get user name"),
        ("OpenAI and PostgreSQL on macOS", "openai and postgresql on macos"),
        ("python3 in 2 steps", "python3 in 2 steps"),
        ("api/user.py — Größe→naïve", "api user py grösse naïve"),
        ("ＡＰＩのテスト・データ自動実行", "api の テスト データ 自動実行"),
        ("cafe\u0301 a\ud800b", "café a b"),
        ("_ … ", ""),
    ],
    ids=range(7),
)
def test_words_end_at_signs_humps_and_a_change_of_script(text, expected):
    assert words(text) == expected.split()


def test_spacing_also_cuts_acronyms_and_unspaced_runs():
    assert spaced("parseJSON HTTPServer APIs 自動実行 猫").split() == [
        *("parse", "JSON", "HTTP", "Server", "APIs"),
        *("自動", "動実", "実行", "猫"),
    ]


def test_names_and_identifiers_stay_whole():
    text = "See api/user.pyを getUser, MAX_SIZE or README."
    assert names(text) == ["See", "api/user.py", "を", "getUser", "MAX_SIZE", "or", "README"]
    assert identifiers(text) == ["getUser", "MAX_SIZE"]


@given(st.text() | st.text("aZ9_. -のテー部한Ａ’"))
def test_any_text_gives_words_of_letters_and_digits_alone(text):
    assert all(word.isalnum() for word in words(text))


@pytest.mark.parametrize("of", [terms, keys, terms_of])
@pytest.mark.parametrize(
    ("text", "part"),
    [("loadInvoice", "invoices"), ("ＪＳＯＮで", "json"), ("必ず自動実行する", "実行"), ("배포하기", "배포")],
)
def test_terms_keys_and_the_index_all_find_a_part(of, text, part):
    assert set() < set(of(part)) <= set(of(text))


def test_each_user_filters_for_itself():
    text = "Don't use 2 テストの python3"
    assert terms(text) == ["テスト", "python3"]
    assert keys(text) == ["don", "use", "テス", "スト", "python3", "python"]
    assert phrases.words(text) == ["dont", "use", "2", "python3"]
