"""What the rest of the product knows of a language model."""

from typing import Any, Protocol

from msgspec import Struct

from carryforward.errors import CarryError

Schema = dict[str, Any]  # a JSON Schema whose root is an object


class ModelError(CarryError):
    """The model is missing, failed or took too long."""


class UnpaidError(ModelError):
    """The call was not made, or was turned away before a model read it, so it cost nothing."""


class Terms(Struct, frozen=True):
    """What a person is told before they agree to a model."""

    model: str
    account: str  # that pays
    notes: tuple[str, ...] = ()
    is_plan: bool = False  # the account is a subscription, or may be one


class Reply(Struct, frozen=True):
    text: str
    input_tokens: int  # estimated where the provider does not count them
    output_tokens: int


class Model(Protocol):
    def ask(self, prompt: str, schema: Schema | None = None) -> Reply:
        """One call, with no memory of any other. Raises ModelError.

        Given a schema, the text should be JSON that fits it. Not every provider can enforce that, so check it.
        """
        ...


class Service(Model, Protocol):
    """A model that somebody pays for."""

    def terms(self) -> Terms:
        """It calls no model. Raises ModelError where there is no account to pay."""
        ...
