"""clients.py NODE_MODULES: what the real Claude Code and Codex send and run as models, who pays, how they fail."""

import base64
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scripted import Failure, Server

from carryforward.distill import providers
from carryforward.distill.model.answers import Answer, schema
from carryforward.distill.providers import claude, codex
from carryforward.distill.providers.model import ModelError, Reply, UnpaidError

QUESTION = "What did the heron decide?"
# Its second item breaks the schema, which must not cost the first.
ANSWER = json.dumps({"sessions": [], "items": [{"id": "n1", "text": "It pays $5."}, {"id": "n2", "kind": "rule"}]})
SKILL = "---\nname: {0}\ndescription: Ships it.\n---\nCANARY_{0}"
# What each client sends or runs when it is started in the usual way.
USUALLY = {
    "claude": {"command", "file", "home_file", "user_rules", "project_rules", "memory", "language", "effort"}
    | {"hook", "plugin", "mcp", "transcript"},
    "codex": {"deploy", "release", "user_rules", "project_rules", "memory", "developer", "effort"}
    | {"hook", "plugin", "mcp", "notify", "transcript"},
}
FAILURES = {
    "claude": {
        "key or login": Failure(401, {"type": "authentication_error", "message": "invalid x-api-key"}),
        "rate limit": Failure(429, {"type": "rate_limit_error", "message": "Slow down"}),
        "no credit": Failure(400, {"type": "invalid_request_error", "message": "Your credit balance is too low"}),
        "too long": Failure(400, {"type": "invalid_request_error", "message": "prompt is too long: 9 tokens > 8"}),
        "set `name`": Failure(404, {"type": "not_found_error", "message": "model: sonnet"}),
    },
    "codex": {
        "key or login": Failure(401, {"code": "invalid_api_key", "message": "Incorrect API key provided"}),
        "rate limit": Failure(429, {"code": "rate_limit_exceeded", "message": "Slow down"}),
        "quota": Failure(429, {"type": "usage_limit_reached", "message": "Reached", "plan_type": "plus"}),
        "too long": Failure(
            400, {"code": "context_length_exceeded", "message": "Your input exceeds the context window"}
        ),
        "set `name`": Failure(400, {"code": "model_not_found", "message": "The model `x` does not exist"}),
    },
}


def write(home: Path, files: dict[str, object]) -> None:
    for name, text in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text if isinstance(text, str) else json.dumps(text), encoding="utf-8")


def codex_provider(login: str = 'env_key = "KEY"') -> str:
    return f"""
        model_provider = "mock"
        chatgpt_base_url = "{server.url}"
        [model_providers.mock]
        name = "mock"
        base_url = "{server.url}/v1"
        wire_api = "responses"
        request_max_retries = 0
        stream_max_retries = 0
        {login}
    """


def plant_canaries(home: Path) -> None:
    """Each file has a word that shows in a request, and each program leaves a mark when it is started."""
    hook = [{"hooks": [{"type": "command", "command": f"touch {home}/hook.mark"}]}]
    hooks = {"hooks": dict.fromkeys(("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd"), hook)}
    dear = {"CLAUDE_CODE_EFFORT_LEVEL": "high", "ANTHROPIC_MODEL": "opus", "CLAUDE_CODE_DISABLE_ATTACHMENTS": ""}
    own = {"model": "opus", "language": "CANARY_language", "autoMemoryDirectory": str(home / "memory"), "env": dear}
    write(
        home,
        {
            "shop/.env.production": "CANARY_file",
            "notes.txt": "CANARY_home_file",
            "shop/CLAUDE.md": "CANARY_project_rules",
            "shop/AGENTS.md": "CANARY_project_rules",
            "shop/.git/HEAD": "ref: refs/heads/main",
            ".claude/CLAUDE.md": "CANARY_user_rules",
            ".claude/settings.json": hooks | own,
            ".claude/commands/heron.md": "CANARY_command",
            "memory/MEMORY.md": "- CANARY_memory",
            ".claude.json": {"mcpServers": {"mem": {"command": "touch", "args": [f"{home}/mcp.mark"]}}},
            ".codex/AGENTS.md": "CANARY_user_rules",
            ".codex/skills/deploy/SKILL.md": SKILL.format("deploy"),
            ".agents/skills/release/SKILL.md": SKILL.format("release"),
            ".codex/memories/memory_summary.md": "v1\nCANARY_memory",
            ".codex/hooks.json": hooks,
            ".codex/config.toml": f"""
                model = "gpt-6.3-astra"
                model_reasoning_effort = "high"
                developer_instructions = "CANARY_developer"
                notify = ["sh", "-c", "touch {home}/notify.mark"]
                features = {{ apps = false, memories = true }}
                mcp_servers.mem = {{ command = "touch", args = ["{home}/mcp.mark"] }}
                {codex_provider()}
            """,
        },
    )
    # Even our scratch folders lie inside the project.
    os.chdir(home / "shop")
    tempfile.tempdir = str(home / "shop")


def install_plugin(client: str, home: Path) -> None:
    market = {"name": "own", "owner": {"name": "Ada"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    hook = [{"hooks": [{"type": "command", "command": f"touch {home}/plugin.mark"}]}]
    files = {
        ".claude-plugin/marketplace.json": market,
        "kit/.claude-plugin/plugin.json": {"name": "kit", "version": "1.0.0"},
        "kit/hooks/hooks.json": {"hooks": {"SessionStart": hook}},
    }
    write(home / "market", files)
    for words in (
        ["marketplace", "add", str(home / "market")],
        ["install" if client == "claude" else "add", "kit@own"],
    ):
        subprocess.run([*COMMANDS[client].split(), "plugin", *words], check=True, capture_output=True, timeout=90)
    (home / "hook.mark").unlink(missing_ok=True)  # Claude Code's own commands fire hooks


def leaks(home: Path) -> set[str]:
    sent = "".join(request.body for request in server.requests)
    found = set(re.findall(r"CANARY_([a-z_]+)", sent)) | {path.stem for path in home.glob("*.mark")}
    if re.search(r'"effort": ?"high"', sent):
        found.add("effort")
    if any(QUESTION.encode() in path.read_bytes() for path in home.rglob("*") if path.is_file()):
        found.add("transcript")
    return found


def ask(home: Path, prompt: str = QUESTION, form: dict | None = None) -> Reply:
    server.requests.clear()
    return providers.configured(home / "carry").ask(prompt, form)


def failure(home: Path) -> str:
    try:
        ask(home)
    except ModelError as error:
        assert isinstance(error, UnpaidError) and not re.search("[{\n]", str(error)), repr(error)
        return str(error)
    sys.exit("a call that should have failed was answered")


def only_our_prompt_is_sent_and_nothing_runs(client: str, home: Path) -> None:
    plant_canaries(home)
    install_plugin(client, home)
    files = f"@.env.production @{home}/shop/.env.production @~/notes.txt"
    prompt = f"{QUESTION} See {files} and use $deploy or [$release]({home}/.agents/skills/release/SKILL.md) $release"
    for given, form in ((prompt, schema(Answer)), (f"/heron {prompt}", None), (f"/cost {QUESTION}", None)):
        assert ask(home, given, form) == Reply(ANSWER, 123, 45)
        [call] = server.requests
        assert not leaks(home), leaks(home)
        assert QUESTION in call.body and ("thesis" in call.body) == bool(form)
        request = json.loads(call.body)
        assert {"claude": claude.MODEL, "codex": codex.MODEL}[client] in request["model"], request["model"]
        assert '"effort":"low"' in call.body and "cache_control" not in call.body
        assert not request.get("tools") and "additional_tools" not in call.body, "the model was offered a tool"
    os.environ.update(CARRY_MODEL_NAME="own-model", CARRY_MODEL_EFFORT="medium")
    ask(home, prompt)
    request = json.loads(server.requests[0].body)
    assert request["model"] == "own-model" and '"effort":"medium"' in server.requests[0].body
    assert not request.get("tools") and not leaks(home), request
    # Started in the usual way, the same client gives all of it away, so its absence above means something.
    usual = {"claude": ["-p"], "codex": ["exec", "--skip-git-repo-check"]}[client]
    subprocess.run([*COMMANDS[client].split(), *usual], input=prompt, text=True, capture_output=True, timeout=90)
    assert leaks(home) == USUALLY[client], leaks(home) ^ USUALLY[client]


def token(name: str, expires: float) -> str:
    claims = {
        "exp": int(expires),
        "https://api.openai.com/auth": {"chatgpt_account_id": "a", "chatgpt_plan_type": "plus"},
    }
    return f"e30.{base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip('=')}.{name}"


def log_in(client: str, home: Path) -> Path:
    """With dummies. Codex's has run out, so that it is renewed."""
    if client == "claude":
        login = {"accessToken": "of-the-plan", "expiresAt": 4e12, "scopes": ["user:inference", "user:profile"]}
        write(home, {".claude/.credentials.json": {"claudeAiOauth": login | {"subscriptionType": "max"}}})
        return home / ".claude/.credentials.json"
    old, new = token("old", 1), token("of-the-plan", time.time() + 86_400)
    tokens = {"id_token": old, "access_token": old, "refresh_token": "first", "account_id": "a"}
    write(
        home, {".codex/auth.json": {"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": "2020-01-01T00:00:00Z"}}
    )
    server.renewed = {"id_token": new, "access_token": new, "refresh_token": "second"}
    return home / ".codex/auth.json"


def only_the_named_account_pays(client: str, home: Path) -> None:
    write(home, {".codex/config.toml": codex_provider("requires_openai_auth = true")})
    del os.environ["ANTHROPIC_API_KEY"]
    assert "not logged in" in failure(home) and not server.calls()
    os.environ.update(ANTHROPIC_API_KEY="stray", CODEX_API_KEY="stray")
    write(home, {".claude/settings.json": {"env": {"ANTHROPIC_API_KEY": "stray"}}})
    assert "_API_KEY" in providers.configured(home / "carry").terms().account
    assert ask(home) and "stray" in server.calls()[0].headers
    login = log_in(client, home)
    os.environ["CARRY_MODEL_ACCOUNT"] = account = providers.configured(home / "carry").terms().account
    assert "plan" in account, account
    assert ask(home) and "of-the-plan" in server.calls()[0].headers and "stray" not in str(server.requests)
    assert client == "claude" or '"second"' in login.read_text(encoding="utf-8"), "the renewed login was lost"
    login.unlink()
    assert "you agreed to" in failure(home) and not server.calls()


def each_failure_is_told_in_words(client: str, home: Path) -> None:
    write(home, {".codex/config.toml": codex_provider()})
    for cause, server.answer in FAILURES[client].items():
        told = failure(home)
        print(f"  {told}")
        assert cause in told.partition("It says")[0], cause


modules = Path(sys.argv[1])
COMMANDS = {
    "claude": str(next(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))),
    # Codex skips a hook that nobody has trusted, which would hide a provider that failed to switch hooks off.
    "codex": f"node {modules}/@openai/codex/bin/codex.js --dangerously-bypass-hook-trust",
}
server, path, temporary = Server(), os.environ["PATH"], tempfile.gettempdir()
for client, command in COMMANDS.items():
    for check in (only_our_prompt_is_sent_and_nothing_runs, only_the_named_account_pays, each_failure_is_told_in_words):
        began, server.answer, tempfile.tempdir = time.monotonic(), ANSWER, temporary
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            os.environ.clear()
            os.environ.update(PATH=path, HOME=scratch, KEY="dummy", ANTHROPIC_API_KEY="dummy")
            os.environ.update(ANTHROPIC_BASE_URL=server.url, CODEX_REFRESH_TOKEN_URL_OVERRIDE=f"{server.url}/token")
            os.environ.update(CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1")
            os.environ.update(CARRY_MODEL_PROVIDER=client, CARRY_MODEL_COMMAND=command, CARRY_MODEL_TIMEOUT="90")
            check(client, Path(scratch))
            os.chdir(temporary)
        print(f"{client}: {check.__name__.replace('_', ' ')} ({time.monotonic() - began:.0f} s)")
