"""Stand-ins for `claude` and `codex`, which note how they were started. .ci/models/clients.py runs the real ones."""

import json
import sys
from pathlib import Path

SCRIPT = """\
import json, os, pathlib, sys
me, words = pathlib.Path(sys.argv[0]), sys.argv[1:]
plan = json.loads(me.with_suffix(".plan").read_text())
home = pathlib.Path(os.environ.get("CODEX_HOME", "none"))
if "--version" in words:
    print(plan["version"], "(Claude Code)")
    sys.exit()
if "status" in words and me.name == "claude":
    print(json.dumps({"loggedIn": plan["login"], "authMethod": plan["method"], "email": "ada@example.org"}
        | ({"apiKeySource": "/login"} if plan["method"] == "api_key" else {})))
    sys.exit(not plan["login"])
if "status" in words:
    found = (home / "auth.json").exists() or (home / "in-keyring").exists()
    print("Logged in using ChatGPT" if found else "Not logged in", file=sys.stderr)
    sys.exit(not found)
if "debug" in words:
    sys.exit(1)
settings = pathlib.Path(words[words.index("--settings") + 1]) if me.name == "claude" else home / "config.toml"
call = {"words": words, "env": dict(os.environ), "given": sys.stdin.read(), "settings": settings.read_text()}
with me.with_suffix(".calls").open("a") as file:
    print(json.dumps(call | {"files": os.listdir()}), file=file)
if me.name == "claude":
    print(json.dumps({"result": plan["answer"]}))
else:
    pathlib.Path(words[words.index("-o") + 1]).write_text(plan["answer"])
    (home / "renewed").write_text("renewed")
    (home / "renewed").replace(home / "auth.json")
"""


class FakeClient:
    def __init__(self, name, monkeypatch, answer="{}"):
        self.name, self.answer, self.path = name, answer, Path("bin", name).absolute()
        self.path.parent.mkdir(exist_ok=True)
        self.path.write_text(f"#!{sys.executable} -IS\n{SCRIPT}", encoding="utf-8")
        self.path.chmod(0o755)
        monkeypatch.setenv("PATH", str(self.path.parent))
        self.folder = Path.home() / f".{name}"
        self.folder.mkdir(exist_ok=True)
        self.log_in(True)

    def log_in(self, login, version="2.1.358", method="claude.ai"):
        plan = {"login": login, "answer": self.answer, "version": version, "method": method}
        self.path.with_suffix(".plan").write_text(json.dumps(plan), encoding="utf-8")
        if login:
            (self.folder / "auth.json").write_text("first", encoding="utf-8")
        else:
            (self.folder / "auth.json").unlink()

    @property
    def calls(self):
        file = self.path.with_suffix(".calls")
        return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()] if file.exists() else []
