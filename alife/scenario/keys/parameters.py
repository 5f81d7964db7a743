"""Define a scenario's `parameters`, and the record that it keeps of each of its formulas."""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field, PlainSerializer, PlainValidator

from alife.values import Number, Section, as_text

MAX_PARAMETERS = 100
REST = "rest"  # the share of a band that takes what the others leave


def _as_written(given: Any) -> str:
    """Return text as it is, so that it still knows its file and line for messages."""
    return given if isinstance(given, str) else as_text(given)


class Formula(Section):
    """A Formula records where a formula was written, and the number that it gave there.

    It holds only while its key still has that number, so whatever changes the key replaces it.
    """

    path: tuple[str, ...]  # the keys and list positions that lead to the number
    text: Annotated[Any, PlainValidator(_as_written), PlainSerializer(str, when_used="json")]
    value: Number


Parameters = Annotated[
    dict[str, Number],
    Field(max_length=MAX_PARAMETERS),
    BeforeValidator(lambda given: {} if given is None else given),
]
