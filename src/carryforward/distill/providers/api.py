"""Anthropic's API, OpenAI's, and servers that speak OpenAI's protocol, such as Ollama and llama.cpp."""

import asyncio
import json
import os
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

from carryforward import extras
from carryforward.distill.providers import causes, context
from carryforward.distill.providers.model import ModelError, Reply, Schema, Terms, UnpaidError
from carryforward.distill.providers.settings import ModelSettings, Provider

if TYPE_CHECKING:
    from pydantic_ai.models import Model

_LONGEST_ANSWER = 16_000  # tokens


@dataclass(frozen=True)
class Api:
    settings: ModelSettings

    def terms(self) -> Terms:
        model = f"{self.settings.name}, at {self._where()}"
        if os.environ.get("CARRY_MODEL_KEY"):
            return Terms(model, "the API key in CARRY_MODEL_KEY")
        if self.settings.url:
            return Terms(model, f"whoever runs {self._where()}")
        return Terms(model, f"the API key in {self._where().upper()}_API_KEY")

    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        if not self.settings.name:
            raise UnpaidError("Set `name` under [model] to the model that the server should use.")
        try:
            reply = _run(asyncio.wait_for(self._ask(prompt, schema), self.settings.timeout))
        except ImportError:
            raise UnpaidError(extras.needed("api", by="An API model")) from None
        except TimeoutError:
            raise ModelError(f"No answer in {self.settings.timeout:g} seconds (`timeout` under [model]).") from None
        except Exception as error:  # three libraries, each with errors of its own, and a server that may say anything
            body = getattr(error, "body", None)
            said = json.dumps(body, default=str) if isinstance(body, dict) else str(body or error)
            raise causes.explained(f"The model at {self._where()}", said, getattr(error, "status_code", None)) from None
        if self.settings.url:
            context.check(self.settings, prompt, reply.input_tokens)
        return reply

    def _where(self) -> str:
        return causes.host(self.settings.url) or str(self.settings.provider)

    async def _ask(self, prompt: str, schema: Schema | None) -> Reply:
        from pydantic_ai.direct import model_request
        from pydantic_ai.messages import ModelRequest
        from pydantic_ai.models import ModelRequestParameters
        from pydantic_ai.output import OutputObjectDefinition

        form = ModelRequestParameters()
        async with self._model() as model:
            if schema:
                native = model.profile.get("supports_json_schema_output")
                form.output_mode = "native" if native else "prompted"
                form.output_object = OutputObjectDefinition(schema, name="answer")
            response = await model_request(
                model,
                [ModelRequest.user_text_prompt(prompt)],
                model_settings={
                    "max_tokens": min(_LONGEST_ANSWER, self.settings.batch_tokens // 3),
                    "timeout": self.settings.timeout,
                },
                model_request_parameters=form,
            )
        return Reply(response.text or "", response.usage.input_tokens, response.usage.output_tokens)

    def _model(self) -> "Model":
        url = self.settings.url or None
        # A vendor's key goes to that vendor alone. Any other server gets the key meant for it, if it needs one.
        key = os.environ.get("CARRY_MODEL_KEY") or ("none" if url else None)
        if self.settings.provider is Provider.ANTHROPIC:
            from pydantic_ai.models.anthropic import AnthropicModel
            from pydantic_ai.providers.anthropic import AnthropicProvider

            return AnthropicModel(self.settings.name, provider=AnthropicProvider(base_url=url, api_key=key))
        from pydantic_ai.models.openai import OpenAIChatModel
        from pydantic_ai.providers.openai import OpenAIProvider

        return OpenAIChatModel(self.settings.name, provider=OpenAIProvider(base_url=url, api_key=key))


def _run(call: Coroutine[None, None, Reply]) -> Reply:
    """A notebook or an async program already runs a loop on this thread, and a thread can have only one."""
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return asyncio.run(call)
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, call).result()
