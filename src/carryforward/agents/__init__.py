"""One file an agent: where its history is and, for those that have hooks, how to install ours."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from carryforward import watchlist
from carryforward.agents import aider, claude, cline, codex, copilot, cursor, gemini, opencode, pi, specstory
from carryforward.agents.launcher import Launcher
from carryforward.agents.places import Folders, files, folder_from, found, recorded_cwd, text_in
from carryforward.agents.settings import SettingsFile
from carryforward.hook import disk


class Agent(Protocol):
    """An agent that has hooks."""

    TITLE: str
    YOUR_STEP: str  # what is left for the person to do or know after an install

    def home(self) -> Path: ...

    def loads(self, instructions: Mapping[str, str]) -> tuple[str, ...]:
        """The instruction files that it reads by itself: of the repository's, given their texts, and the person's."""

    def plan(self, launcher: Launcher | None) -> list[SettingsFile]:
        """Its settings with our hooks and server in them, or with None taken out. The hooks' file comes first."""

    def obstacle(self) -> str:
        """What the person has to do before installed hooks will run, if anything."""


# By the name of the agent's command.
WITH_HOOKS: dict[str, Agent] = {
    "claude": claude,
    "codex": codex,
    "gemini": gemini,
    "opencode": opencode,
    "copilot": copilot,
    "cursor": cursor,
}
_WITH_HISTORY = (claude, codex, gemini, opencode, specstory, aider, cursor, copilot, cline, pi)


def worked_in() -> set[Path]:
    """The folders, still there, in which the agents with hooks have had sessions, whatever the project."""
    logs = [log for folder in found(claude.home(), "projects/*") for log in files(folder, "*.jsonl")[:3]]
    logs += files(codex.home(), "*sessions/**/rollout-*.jsonl*")
    named = {recorded_cwd(log) for log in logs} | {
        text_in(one).strip() for one in files(gemini.home(), "tmp/*/.project_root")
    }
    return {Path(name) for name in named if name and os.path.isabs(name) and os.path.isdir(watchlist.file(name))}  # noqa: PTH112, PTH117


def prompt_histories(checkout: Path | None) -> list[Path]:
    """The files in which agents keep each prompt a second time, for the up arrow: in a checkout, or else at home."""
    if checkout:
        return files(checkout, ".aider.input.history")
    found_at = [(claude.home(), "history.jsonl"), (codex.home(), "history.jsonl"), (gemini.home(), "tmp/*/logs.json")]
    found_at += [(folder_from("XDG_STATE_HOME", ".local/state"), "opencode/prompt-history.jsonl")]
    found_at += [(copilot.home(), "command-history-state.json")]
    return [path for folder, pattern in found_at for path in files(folder, pattern)]


def history_of(folders: Sequence[Path]) -> list[Path]:
    """The transcripts of work done in these folders or below them, less private ones. A folder may be gone."""
    project = Folders(folders)
    marks = disk.listed(disk.live(disk.default_home(), disk.PRIVATE))
    private = {Path(transcript).resolve() for mark in marks if (transcript := disk.load(mark))}
    private.discard(opencode.database().resolve())  # it has the other sessions too; ingest skips these by their ids
    private.update(log for transcript in list(private) for log in claude.subagent_logs(transcript))
    every = {path for client in _WITH_HISTORY for path in client.history(project)}
    return sorted(path for path in every if not private or path.resolve() not in private)
