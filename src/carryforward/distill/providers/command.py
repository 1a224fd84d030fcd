"""Any program that takes a prompt on its standard input and prints the answer."""

import json
from dataclasses import dataclass
from pathlib import Path

from carryforward.distill.providers import causes, process
from carryforward.distill.providers.model import Reply, Schema, Terms
from carryforward.distill.providers.settings import ModelSettings
from carryforward.text import tokens


@dataclass(frozen=True)
class Command:
    settings: ModelSettings

    def terms(self) -> Terms:
        return Terms(f"`{Path(process.program(self.settings.command)[0]).name}`", "the account that this command uses")

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        prompt, words = with_schema(prompt, schema), process.program(self.settings.command)
        status, out, err = process.run(words, prompt, self.settings.timeout)
        if status:
            raise causes.explained(f"`{Path(words[0]).name}`", err or out, failed=f"failed with status {status}")
        return Reply(out, tokens(prompt), tokens(out))


def with_schema(prompt: str, schema: Schema | None) -> str:
    if not schema:
        return prompt
    return f"{prompt}\n\nPrint only JSON that fits this schema:\n{json.dumps(schema, separators=(',', ':'))}\n"
