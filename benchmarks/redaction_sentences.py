"""Made-up sentences about credentials, one a line. What is in ⟦⟧ must go, all else must stay, and ⏎ ends a line."""

import re
from dataclasses import dataclass
from pathlib import Path

_SECRET = re.compile("⟦(.*?)⟧")


@dataclass(frozen=True)
class Sentence:
    text: str
    secrets: list[str]
    without_secrets: str

    def shows_in(self, text: str) -> bool:
        return any(text.count(secret) > self.without_secrets.count(secret) for secret in self.secrets)


def load(name: str) -> list[Sentence]:
    lines = Path(__file__).with_name(f"redaction_{name}.txt").read_text(encoding="utf-8").splitlines()
    marked = [line.replace("⏎", "\n") for line in lines if not line.startswith("#")]
    return [Sentence(_SECRET.sub(r"\1", line), _SECRET.findall(line), _SECRET.sub("⟦⟧", line)) for line in marked]
