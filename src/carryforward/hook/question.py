"""Tells a person who has the hooks, and was never asked about a model, that the question waits. It does so once."""

from __future__ import annotations

import os

from carryforward.hook import disk

NOTICE = "your own agent's model can write a better brief: run `carry init` in a terminal to say yes or no"


def is_to_be_told(home: str) -> bool:
    told = disk.live(home, "question-told")
    # The plug-in from the marketplace leaves no receipt.
    if os.path.exists(told) or not (os.path.exists(disk.receipt_file(home)) or "CLAUDE_PLUGIN_ROOT" in os.environ):
        return False
    if os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli":  # a script: nobody would see it
        return False
    return disk.touch(told) and not os.path.exists(disk.asked_file(home)) and not _is_answered(home)


def _is_answered(home: str) -> bool:
    import tomllib  # slow, but this runs once

    try:
        table = tomllib.loads(disk.read(os.path.join(home, "config.toml")).lstrip("\ufeff")).get("model", {})
    except ValueError:
        return True  # in doubt, nothing is said
    return bool(os.environ.get("CARRY_MODEL_REVIEW")) or not isinstance(table, dict) or "review" in table
