"""Refuse `NAME: false` under `roles` or `substances` if it takes nothing out, as after a typo."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from alife.errors import InputError, suggest
from alife.scenario.design.sweep import column_of
from alife.scenario.effects.idle import has_no_effect
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.layers import flattened, is_spelled_out
from alife.scenario.written import place_of
from alife.values import flag_or_none

Layer = Mapping[str, Any]

_NOUNS = {"roles": "role", "substances": "substance"}


class _Mention(NamedTuple):
    """A _Mention is one key that declares a role or a substance, or that takes it out."""

    key: str
    name: str
    is_removal: bool


def check_removals(layers: Sequence[Layer], swept: Sequence[Layer], beneath: Scenario) -> None:
    """Refuse a key that takes out a role or a substance which the scenario declares nowhere.

    `layers` are the scenario's files and overrides, and `beneath` is what they were laid over.
    `swept` has the overrides of each variant. One variant may take out what only another declares.
    """
    # A loaded scenario has passed this check, and may since have lost what its sweep takes out.
    written = (key for layer in layers if not is_spelled_out(layer) for key in layer)
    judged = [*layers, *swept] if "sweep" in map(_section_of, written) else layers
    tissues = beneath.organisms.tissues if beneath.organisms else None
    for section, noun in _NOUNS.items():
        names = [each.name for each in _mentions([*layers, *swept], section) if not each.is_removal]
        declared = dict.fromkeys([*getattr(tissues, section, ()), *names])
        for key, name, _ in _mentions(judged, section):
            if name not in declared:
                fix = suggest(name, declared) if declared else "Leave it out."
                reason = f'there is no {noun} "{name}" to take out. {fix}'
                raise InputError(place_of(key) + has_no_effect(key, reason))


def _section_of(key: Any) -> str:
    return column_of(str(key)).partition(".")[0]


def _mentions(layers: Sequence[Layer], section: str) -> Iterator[_Mention]:
    """Yield each key of these layers that lies under `organisms.tissues.SECTION.NAME`."""
    for layer in layers:
        of_organisms = {key: v for key, v in layer.items() if _section_of(key) == "organisms"}
        for key, value in flattened(of_organisms).items():
            match column_of(key).split("."):
                case [_, "tissues", kind, name, *inner] if kind == section:
                    yield _Mention(key, name, not inner and flag_or_none(value) is False)
