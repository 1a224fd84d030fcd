import json
import tomllib

import pytest

from carryforward.distill import providers
from carryforward.distill.providers.model import UnpaidError
from tests.fake_clients import FakeClient

KEYS = {"claude": "ANTHROPIC_API_KEY", "codex": "CODEX_API_KEY"}
both = pytest.mark.parametrize("name", KEYS)


@pytest.fixture
def client(name, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_PROVIDER", name)
    return FakeClient(name, monkeypatch, answer="It costs $\u20605, or $\\u20606.")


def after(flag, call):
    return call["words"][call["words"].index(flag) + 1]


@pytest.mark.parametrize("name", ["claude"])
def test_claude_is_given_the_persons_provider_and_none_of_their_other_settings(client, home):
    env = {"AWS_REGION": "eu-north-1", "CLAUDE_CODE_DISABLE_ATTACHMENTS": "0", "CLAUDE_CODE_EFFORT_LEVEL": "max"}
    theirs = {"env": env, "model": "fable", "language": "Welsh", "apiKeyHelper": "vault read", "hooks": {}}
    (client.folder / "settings.json").write_text(json.dumps(theirs), encoding="utf-8-sig")
    providers.configured(home).ask("/review @secrets.yml", {"type": "object"})
    [call] = client.calls
    given = json.loads(call["settings"])
    assert given.keys() == {"env", "apiKeyHelper"} and after("--setting-sources", call) == ""
    assert [given["env"][variable] for variable in env] == ["eu-north-1", "1", "low"]
    assert after("--model", call) == "sonnet" and "--json-schema" not in call["words"]
    assert not call["given"].startswith("/") and '{"type":"object"}' in call["given"]


@pytest.mark.parametrize("name", ["codex"])
def test_codex_is_given_the_persons_provider_and_login_and_nothing_else(client, home):
    theirs = 'notify = ["say"]\nmodel_reasoning_effort = "max"\nprofile = "job"\nprofiles.job.model_provider = "firm"\n'
    theirs += 'model_providers.firm.env_key = "FIRM_KEY"\nmcp_servers.db.command = "db"'
    (client.folder / "config.toml").write_text(theirs, encoding="utf-8")
    (client.folder / "AGENTS.md").write_text("Call me Captain.", encoding="utf-8")
    model = providers.configured(home)
    assert "`firm`, by the key in FIRM_KEY" in model.terms().account
    assert model.ask("run $publish").text == "It costs $5, or $6."
    [call] = client.calls
    given = tomllib.loads(call["settings"])
    assert (given["model_provider"], given["notify"], given["model_reasoning_effort"]) == ("firm", [], "low")
    assert "mcp_servers" not in given and "AGENTS.md" not in call["files"] and "auth.json" in call["files"]
    assert "$publish" not in call["given"] and "publish" in call["given"]
    assert (client.folder / "auth.json").read_text(encoding="utf-8") == "renewed"


@both
def test_the_person_can_name_another_model_and_effort(client, home, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_NAME", "grand")
    monkeypatch.setenv("CARRY_MODEL_EFFORT", "xhigh")
    providers.configured(home).ask("hello")
    assert after("--model", client.calls[0]) == "grand" and '"xhigh"' in client.calls[0]["settings"]


@both
def test_a_key_that_happens_to_be_set_pays_only_where_there_is_no_login(client, name, home, monkeypatch):
    monkeypatch.setenv(KEYS[name], "of-another-job")
    assert "plan" in providers.configured(home).terms().account
    providers.configured(home).ask("hello")
    assert "of-another-job" not in str(client.calls)
    client.log_in(False)
    assert KEYS[name] in providers.configured(home).terms().account
    providers.configured(home).ask("hello")
    assert client.calls[1]["env"][KEYS[name]] == "of-another-job"


@both
def test_no_other_account_steps_in_for_the_agreed_one(client, name, home, monkeypatch):
    monkeypatch.setenv("CARRY_MODEL_ACCOUNT", providers.configured(home).terms().account)
    client.log_in(False)
    with pytest.raises(UnpaidError, match="not logged in"):
        providers.configured(home).ask("hello")
    monkeypatch.setenv(KEYS[name], "of-another-job")
    with pytest.raises(UnpaidError, match=f"would charge the API key in {KEYS[name]}, but you agreed to .* plan"):
        providers.configured(home).ask("hello")
    assert client.calls == []


@pytest.mark.parametrize("name", ["claude"])
def test_a_gateway_is_sent_its_key_and_never_the_login(client, home, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_BASE_URL", "https://llm.example.org/v1")
    monkeypatch.setenv("ANTHROPIC_API_KEY", "for-the-gateway")
    providers.configured(home).ask("hello")
    assert client.calls[0]["env"]["ANTHROPIC_API_KEY"] == "for-the-gateway"


@pytest.mark.parametrize("name", ["codex"])
def test_a_login_in_the_keyring_is_not_passed_over_for_a_key(client, home, monkeypatch):
    client.log_in(False)
    (client.folder / "in-keyring").touch()
    monkeypatch.setenv("CODEX_API_KEY", "of-another-job")
    with pytest.raises(UnpaidError, match="keyring"):
        providers.configured(home).ask("hello")


@pytest.mark.parametrize(("name", "file"), [("claude", "settings.json"), ("codex", "config.toml")])
def test_with_settings_that_cannot_be_read_no_provider_is_guessed(client, home, file):
    (client.folder / file).write_text("{ half", encoding="utf-8")
    with pytest.raises(UnpaidError, match=f"{file} cannot be read"):
        providers.configured(home).ask("hello")
    assert client.calls == []
