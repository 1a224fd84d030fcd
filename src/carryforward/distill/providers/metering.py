"""Notes each call to a model in the journal, for the context bill."""

from dataclasses import dataclass

from carryforward.distill.providers.model import Model, Reply, Schema
from carryforward.kinds import Authority
from carryforward.project.workspace import Workspace
from carryforward.store.usage import ModelUsed
from carryforward.text import tokens


@dataclass
class Metered:
    space: Workspace
    model: Model

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        reply = self.model.ask(prompt, schema)
        used = ModelUsed(
            time=self.space.now(),
            author=Authority.AGENT,
            input_tokens=reply.input_tokens or tokens(prompt),
            output_tokens=reply.output_tokens or tokens(reply.text),
        )
        self.space.record(used)
        return reply
