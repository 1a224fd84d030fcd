"""A scratch home with a repository, in which the real clients talk to the scripted model."""

import json
import os
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from model import Model, Step

CODEX_CONFIG = """\
model = "mock-model"
model_provider = "mock"
sandbox_mode = "danger-full-access"
mcp_optional_startup_grace_ms = 120000  # or the first request goes out before any slow server has listed its tools
features = {{ plugins = false, apps = false }}
analytics = {{ enabled = false }}  # or each run ends with five seconds of trying to send them

[model_providers.mock]
name = "mock"
base_url = "{url}/v1"
env_key = "DUMMY_KEY"
wire_api = "responses"
"""
QUIET = (
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    *(f"OPENCODE_DISABLE_{part}" for part in ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")),
)
# On a busy machine, Claude Code would otherwise send its first request before our server has started.
MCP_WAITS = ("MCP_TIMEOUT", "MCP_CONNECT_TIMEOUT_MS", "CLAUDE_CODE_MCP_STARTUP_WAIT_MS")
KEYS = ("ANTHROPIC_API_KEY", "DUMMY_KEY", "GEMINI_API_KEY", "COPILOT_PROVIDER_API_KEY")
LOGIN = {"accessToken": "dummy", "expiresAt": 4e12, "scopes": ["user:inference"], "subscriptionType": "max"}
LONGEST_RUN = 180
FENCED = re.compile(r"(?:<|&lt;)recalled-memory(?:>|&gt;)(.*?)(?:<|&lt;)/recalled-memory", re.DOTALL)


class Machine:
    def __init__(self, scratch: Path, modules: Path, model: Model) -> None:
        self.model, self.home = model, scratch / "a home"
        self.repository = self.home / "shop"
        self.env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "CARRY_HOME": str(self.home / "carry")}
        self.env |= dict.fromkeys(QUIET, "1") | dict.fromkeys(KEYS, "dummy") | {"npm_config_offline": "true"}
        self.env |= {"ANTHROPIC_BASE_URL": model.url, "GOOGLE_GEMINI_BASE_URL": model.url}
        self.env |= {"COPILOT_OFFLINE": "true", "COPILOT_PROVIDER_BASE_URL": f"{model.url}/v1", "COPILOT_MODEL": "mock"}
        self.env["CARRY_INGEST_HEADLESS_IS_MINE"] = "true"  # these runs stand in for a person at a terminal
        self.env |= dict.fromkeys(MCP_WAITS, "120000")
        self.codex = ["node", f"{modules}/@openai/codex/bin/codex.js"]
        self.opencode2 = _binary(modules, "@opencode/cli-linux-*/bin/opencode")
        self.commands = {
            "claude": [*_binary(modules, "@anthropic-ai/claude-code-linux-*/claude"), "--allowedTools", "Bash", "-p"],
            "codex": [*self.codex, "exec"],
            "gemini": ["node", f"{modules}/.bin/gemini", "--skip-trust", "-m", "gemini-2.5-flash"],
            "opencode": [*_binary(modules, "opencode-linux-*/bin/opencode"), "run", "--title", "t"],
            "opencode2": [*self.opencode2, "run", "--standalone", "--title", "t"],
            "copilot": [*_binary(modules, "@github/copilot-linux-*/copilot"), "--allow-all-tools"],
        }
        provider = {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": f"{model.url}/v1", "apiKey": "dummy"}}
        provider["models"] = {"m": {"limit": {"context": 100_000, "output": 4000}}}
        gemini = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        for name, text in {
            ".codex/config.toml": CODEX_CONFIG.format(url=model.url),
            ".gemini/settings.json": f"// the person's own\n{json.dumps(gemini, indent=2)}\n",
            ".config/opencode/opencode.json": json.dumps({"model": "mock/m", "provider": {"mock": provider}}, indent=2),
        }.items():
            (self.home / name).parent.mkdir(parents=True)
            (self.home / name).write_text(text, encoding="utf-8")
        self.repository.mkdir()
        self.run("git", "init", "-q")

    def start(self, *words: str, **env: str) -> subprocess.Popen:
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(words, cwd=self.repository, env=self.env | env, encoding="utf-8", **streams)

    def run(self, *words: str, given: str = "", **env: str) -> str:
        process = self.start(*words, **env)
        try:
            out, err = process.communicate(given, LONGEST_RUN)
        finally:
            process.kill()
        assert process.returncode == 0, f"{words} exited with {process.returncode}:\n{out}\n{err}"
        return out

    def session(self, client: str, prompt: str, *script: Step, options: tuple[str, ...] = (), **env: str) -> list[str]:
        """The requests that the model got."""
        self.model.script, self.model.requests = list(script), []
        self.run(*self.commands[client], *options, given=prompt, **env)
        assert self.model.requests, f"{client} never asked the model"
        return self.model.requests

    def settle(self) -> None:
        deadline = time.monotonic() + LONGEST_RUN
        while (jobs := list((self.home / "carry/live/queue").glob("[!.]*"))) or self.workers():
            assert time.monotonic() < deadline and not any(job.suffix == ".failed" for job in jobs), jobs
            time.sleep(0.1)

    def workers(self) -> list[Path]:
        """The processes that were started on this machine's memory."""
        found = []
        for command in Path("/proc").glob("[0-9]*/cmdline"):
            with suppress(OSError):
                found += [command] * (self.env["CARRY_HOME"].encode() in command.read_bytes())
        return found

    def entries(self) -> list[dict]:
        self.settle()
        script = "import carryforward as c, msgspec; print(msgspec.json.encode(c.Memory().entries()).decode())"
        return json.loads(self.run("python", "-c", script))

    def subscribe_to_claude(self) -> None:
        """A dummy login in place of the key, and no questions when it opens in a terminal."""
        del self.env["ANTHROPIC_API_KEY"]
        (self.home / ".claude").mkdir()
        (self.home / ".claude/.credentials.json").write_text(json.dumps({"claudeAiOauth": LOGIN}), encoding="utf-8")
        state = {"hasCompletedOnboarding": True, "projects": {str(self.repository): {"hasTrustDialogAccepted": True}}}
        (self.home / ".claude.json").write_text(json.dumps(state), encoding="utf-8")

    def trust_codex_hooks(self) -> None:
        """What the person does in /hooks."""
        with self.start(*self.codex, "app-server") as server:
            asked = [("initialize", {"clientInfo": {"name": "check", "version": "1"}})]
            for number, (method, params) in enumerate([*asked, ("hooks/list", {"cwds": [str(self.repository)]})]):
                print(json.dumps({"id": number, "method": method, "params": params}), file=server.stdin, flush=True)
                answer = next(line for line in map(json.loads, server.stdout) if line.get("id") == number)
        with (self.home / ".codex/config.toml").open("a", encoding="utf-8") as config:
            for hook in answer["result"]["data"][0]["hooks"]:
                if hook["trustStatus"] != "trusted":
                    own, _, of_files = hook["currentHash"].partition("/")  # a plug-in's hook has both
                    config.write(f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{own}"\n')
                    config.write(f'trusted_content_hash = "{of_files}"\n' if of_files else "")


def recalled(request: str) -> str:
    return "".join(FENCED.findall(json.dumps(json.loads(request))))


def install(machine: Machine, *clients: str) -> None:
    """Claude Code gets the plug-in, which it would not if `carry` could not find it."""
    path = f"{Path(machine.commands['claude'][0]).parent}{os.pathsep}{machine.env['PATH']}"
    machine.run("carry", "install", *(client.removesuffix("2") for client in clients), PATH=path)
    if "codex" in clients:
        machine.trust_codex_hooks()
    machine.run("carry", "doctor")


def _binary(modules: Path, pattern: str) -> list[str]:
    """The plainest build: those for other C libraries and older processors have longer names."""
    return [min(map(str, modules.glob(pattern)), key=len, default="not installed")]
