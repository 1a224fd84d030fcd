"""Which of the accounts that a client could use pays for our calls."""

from collections.abc import Sequence
from typing import NamedTuple

from carryforward.distill.providers.model import UnpaidError


class Account(NamedTuple):
    name: str  # as the person is told it, and as `account` under [model] holds it
    is_key: bool = False  # the API key of the environment, which the client is otherwise not given
    note: str = ""
    is_plan: bool = False  # it is a subscription, or may be one
    server: str = ""  # who is sent the prompts, where that is not the client's maker


def chosen(client: str, login: str, offered: Sequence[Account], agreed: str) -> Account:
    """The one that the person agreed to, and never another in its place. Where they wrote the settings, the first."""
    if not offered:
        raise UnpaidError(f"`{client}` is not logged in. Run `{login}`.")
    for account in offered:
        if agreed in ("", account.name):
            return account
    raise UnpaidError(
        f"`{client}` would charge {offered[0].name}, but you agreed to {agreed}. "
        f"Run `{login}`, or remove `account` under [model]."
    )
