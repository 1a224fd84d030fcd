"""Small coding sessions, with tool calls, for tests of episodes and notes."""

from itertools import count

from tests.chats import agent, chat

_IDS = count()


def call(name, arguments, output="", failed=False):
    number = f"call-{next(_IDS)}"
    return [
        {"role": "assistant", "content": "", "tool_calls": [{"id": number, "name": name, "arguments": arguments}]},
        {"role": "tool", "tool_call_id": number, "content": output, "is_error": failed},
    ]


def run(command, output="ok", failed=False):
    return call("bash", {"command": command}, output, failed)


def edit(path, old="before", new="after"):
    return call("edit", {"path": path, "old_string": old, "new_string": new})


def invoice_session(day=1):
    return chat(
        day,
        "The invoice export rounds totals wrongly for orders with a discount.",
        *run("pytest tests/test_invoice.py", "ModuleNotFoundError: No module named 'shop'", failed=True),
        *run("uv run pytest tests/test_invoice.py", "3 passed"),
        agent("The root cause is that the discount was applied after rounding each row."),
        *edit("shop/invoice.py"),
        "Also the heading of that export shows the wrong currency symbol for Danish customers.",
        agent("The currency symbol came from the server locale; it now comes from the customer's country."),
        *edit("shop/invoice.py"),
        *run("uv run pytest tests/test_invoice.py -q", "4 passed"),
        agent("Both are fixed."),
    )


def login_session(day=2):
    return chat(
        day,
        "Add a rate limit to the login form, five attempts a minute.",
        *edit("shop/login.py"),
        agent("Done: the login form is limited now."),
    )
