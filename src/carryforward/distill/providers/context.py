"""Notices a prompt that a server has cut. Ollama drops what does not fit, and answers as if all were well."""

import urllib.request
from http.client import HTTPException

import msgspec
from msgspec import Struct

from carryforward.distill.providers import causes
from carryforward.distill.providers.model import ModelError
from carryforward.distill.providers.settings import ModelSettings
from carryforward.text import tokens

_SMALLEST_CONTEXT = 500  # tokens: a count below it is no sign of a cut, but of a server that does not count
_LEAST_SHARE = 0.6  # of our estimate: no tokenizer needs so few
_MARGIN = 16  # tokens that a server keeps free of the prompt


class _Loaded(Struct):
    name: str = ""
    context_length: int = 0


class _Running(Struct):
    models: list[_Loaded]


def check(settings: ModelSettings, prompt: str, read: int) -> None:
    """`read` is the server's own count of the prompt's tokens."""
    if read < _SMALLEST_CONTEXT:
        return
    if read < tokens(prompt) * _LEAST_SHARE or 0 < _ollama_context(settings) <= read + _MARGIN:
        raise ModelError(
            f"The model at {causes.host(settings.url)} cut the prompt to {read:,} tokens, as its context is too short. "
            "Raise that (OLLAMA_CONTEXT_LENGTH for Ollama), or lower `batch_tokens` under [model]."
        )


def _ollama_context(settings: ModelSettings) -> int:
    """0 for any other server."""
    try:
        with urllib.request.urlopen(f"{settings.url.rstrip('/').removesuffix('/v1')}/api/ps", timeout=5) as response:
            loaded = msgspec.json.decode(response.read(), type=_Running).models
    except (OSError, ValueError, HTTPException):
        return 0
    names = (settings.name.lower(), f"{settings.name.lower()}:latest")
    return next((one.context_length for one in loaded if one.name.lower() in names), 0)
