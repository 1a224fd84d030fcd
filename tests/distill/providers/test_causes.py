import json
import shlex

import pytest

from carryforward.distill import providers
from carryforward.distill.providers.causes import explained
from carryforward.distill.providers.model import ModelError, UnpaidError


@pytest.mark.parametrize(
    ("said", "status", "cause"),
    [
        ("Not logged in · Please run /login", None, "not logged in"),
        ("Your refresh token was already used. Please sign in again.", None, "not logged in"),
        ("unexpected status 401 Unauthorized: nope", None, "key or login"),
        ("You've hit your weekly limit · resets Monday 9am", 429, "quota is used up"),
        ("Easy there", 429, "rate limit"),
        ('API Error: 529 {"type":"error","error":{"message":"Busy"}}', None, "overloaded"),
        ('{"error": {"code": "insufficient_quota", "message": "Top up."}}', 429, "no credit"),
        ("the request exceeds the available context size", 400, "too long"),
        ("Connection error.", None, "cannot be reached"),
    ],
)
def test_a_known_cause_is_named_and_costs_nothing(said, status, cause):
    error = explained("It", said, status)
    assert isinstance(error, UnpaidError) and cause in str(error).partition("It says")[0] and "{" not in str(error)


def test_another_cause_is_given_in_the_providers_words_on_one_line_and_without_a_key():
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    inner = json.dumps({"error": {"message": f"The région is\nclosed to {key}"}})
    error = explained("It", json.dumps({"type": "turn.failed", "error": {"message": inner}}))
    assert str(error).startswith("It failed: The région is closed to ") and key not in str(error)
    assert not isinstance(error, UnpaidError)


def test_the_cause_is_taken_from_claudes_result_and_not_from_the_end_of_its_output(home, monkeypatch):
    result = {"is_error": True, "result": "Go away", "api_error_status": 429, "usage": {"padding": "x" * 900}}
    monkeypatch.setenv("CARRY_MODEL_PROVIDER", "claude")
    monkeypatch.setenv("CARRY_MODEL_COMMAND", shlex.join(["sh", "-c", f"echo '{json.dumps(result)}'; exit 1"]))
    with pytest.raises(ModelError, match=r"^`claude` failed: it hit a rate limit\. It says: Go away$"):
        providers.configured(home).ask("hello")
