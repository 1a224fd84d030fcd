"""Any program that takes a prompt on its standard input and prints the answer."""

import json
from dataclasses import dataclass

from carryforward.models import process
from carryforward.models.settings import ModelSettings
from carryforward.records.model import Reply, Schema
from carryforward.text import tokens


@dataclass(frozen=True)
class Command:
    settings: ModelSettings

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        if schema:
            prompt += f"\n\nPrint only JSON that fits this schema:\n{json.dumps(schema, separators=(',', ':'))}\n"
        text = process.run(process.program(self.settings.command), prompt, self.settings.timeout)
        return Reply(text, tokens(prompt), tokens(text))
