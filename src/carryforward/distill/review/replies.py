"""Finds the JSON in a model's reply. It needs no pydantic, so that a note can afford it."""

import json


def json_in(reply: str) -> object:
    """Models think aloud, put JSON in fences, and talk before and after it. Raises ValueError."""
    # Some chat templates write the opening tag themselves. Anywhere else, the closing one may be in a quote.
    thinks = reply.lstrip().startswith("<think>") or "\n</think>" in reply
    body = reply.rpartition("</think>")[2] if thinks else reply
    start = body.find("{", max(0, body.find("```json\n")))
    if start < 0:
        raise ValueError("it holds no JSON object")
    try:
        return json.JSONDecoder(strict=False).raw_decode(body, start)[0]
    except (ValueError, RecursionError) as error:
        raise ValueError(f"it is not valid JSON ({error})") from None
