"""Writes small transcripts in the neutral form."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path

FIRST_DAY = datetime(2026, 3, 1, 9, tzinfo=UTC)


def chat(day, *turns, folder="chats"):
    """One session on the given day. A plain string is the person's turn; `agent(...)` is the agent's."""
    path = Path(folder, f"{day:03}.jsonl").absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = []
    for minute, turn in enumerate(turns):
        message = {"role": "user", "content": turn} if isinstance(turn, str) else turn
        time = FIRST_DAY + timedelta(days=day, minutes=minute)
        lines.append(json.dumps(message | {"timestamp": time.isoformat()}, ensure_ascii=False) + "\n")
    path.write_text("".join(lines), encoding="utf-8")
    return path


def agent(text):
    return {"role": "assistant", "content": text}
