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
        record(self.space, prompt, reply)
        return reply


def record(space: Workspace, prompt: str, reply: Reply) -> int:
    """The tokens that were read and written."""
    read, written = reply.input_tokens or tokens(prompt), reply.output_tokens or tokens(reply.text)
    space.record(ModelUsed(time=space.now(), author=Authority.AGENT, input_tokens=read, output_tokens=written))
    return read + written
