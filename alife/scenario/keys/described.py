"""Describe the scenario keys that no Section declares, such as `extends` and those of `sample`."""

from typing import NamedTuple

REQUIRED = "required"  # in place of a default


class Key(NamedTuple):
    """A Key says what one key allows, what it means and what its default is, in Markdown."""

    allowed: str
    meaning: str
    default: str = ""
