"""Real git repositories, and agents' logs of work done in them."""

import re
import subprocess
from pathlib import Path

from tests.transcripts.logs import assistant, claude, user


def git(folder, *arguments):
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


def repository(path, remote=None):
    path.mkdir(parents=True, exist_ok=True)
    git(path, "init")
    git(path, "commit", "--allow-empty", "--message", f"Start {path}")
    if remote:
        git(path, "remote", "add", "origin", remote)
    return path


def worked_in(folder, name, *prompts):
    """A Claude Code log of a session in the folder, where Claude Code would keep it."""
    turns = [turn for prompt in prompts for turn in (user(prompt), assistant("Understood."))]
    records = [
        turn | {"cwd": str(folder), "uuid": f"{name}-{number}", "parentUuid": f"{name}-{number - 1}"}
        for number, turn in enumerate(turns)
    ]
    path = Path.home() / ".claude" / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(folder)) / f"{name}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(claude(*records, session=name), encoding="utf-8")
    return path
