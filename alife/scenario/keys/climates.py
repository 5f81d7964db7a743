"""Define climate bands and the preset climates, and share the rows out among the bands."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from alife.automaton.projection import latitudes_of_rows
from alife.automaton.rules.files import read_rule_file
from alife.automaton.rules.notation import respelled, to_text
from alife.scenario.written import full_path
from alife.terms import Array
from alife.values import Amount, Chance, Name, Section, Text, choose


def _read_rule_file(given: Any) -> Any:
    """Return the automaton's rule that a scenario gives, read from its file if it is a path.

    A path is told by its dot, which no notation for rules has. The rule is kept as text, so the
    file is needed only once.
    """
    is_file = isinstance(given, Path) or (isinstance(given, str) and "." in given)
    return to_text(read_rule_file(full_path(given))) if is_file else given


RuleText = Annotated[Text, BeforeValidator(_read_rule_file), AfterValidator(respelled)]


class Band(Section):
    """A Band is a range of latitudes whose rows share a rule, spores and light."""

    name: Name = Field(description="The band's name in keys, logs and figures.")
    share: Annotated[Chance, Field(gt=0)] = Field(
        default=1.0,
        description="The band's share of the latitudes. The shares of all bands must add up to 1. "
        "Write `rest` to give a band what the others leave.",
    )
    rule: RuleText = Field(
        default="B3/S23",
        description="The automaton's rule in this band, or the path of a rule file. Under "
        "`B3/S23`, an empty cell with 3 live neighbours is born, and a live one with 2 or 3 "
        "survives.",
    )
    spores: Chance = Field(
        default=0.0,
        description="The chance per step that an empty cell turns live, before the rule acts.",
    )
    light: Amount = Field(
        default=0.0,
        description="The energy that each cell of a level-1 body gets per step in this band.",
    )


def _mirrored(*northern: tuple[float, str, float, float]) -> list[dict[str, Any]]:
    """Build a preset climate of five bands, in which the south is the mirror image of the north.

    The arguments are the polar, temperate and equatorial bands, each as its share, rule, spores and
    light. The result is a dict for each band, from north to south.
    """
    polar, temperate, equator = northern
    bands = {
        "north polar": polar,
        "north temperate": temperate,
        "equator": equator,
        "south temperate": temperate,
        "south polar": polar,
    }
    return [
        dict(zip(Band.model_fields, (name, *band), strict=True)) for name, band in bands.items()
    ]


_PRESETS = {
    "earth": ((0.1, "B2/S12", 0, 0), (0.3, "B3/S23", 0.06, 0.2), (0.2, "B4/S34", 0.25, 1.5)),
    "barren": ((0.1, "B2/S12", 0, 0), (0.3, "B3/S23", 0, 0), (0.2, "B4/S34", 0, 0)),
    "lush": ((0.1, "B2/S12", 0, 0), (0.1, "B23/S23", 0, 0.2), (0.6, "B1234/S01234", 0, 1.0)),
}


def preset_climate(name: str) -> list[dict[str, Any]]:
    return _mirrored(*_PRESETS[choose(name, list(_PRESETS), "climate")])


def band_heights(bands: Sequence[Band], height: int) -> tuple[int, ...]:
    """Share a field's rows out among the climate bands, and return how many each band gets.

    A row goes to the band whose share of the height holds the row's middle.
    """
    return _heights(tuple(band.share for band in bands), height)


def equal_area_bands(bands: Sequence[Band], height: int, degrees_north: float = 0.0) -> Array:
    """Return each row's band on an equal-area field, as int32[row].

    The bands are first shifted north by `degrees_north`.
    """
    totals = np.cumsum([band.share for band in bands])
    from_pole = 90 - latitudes_of_rows(height, "equal-area") + degrees_north
    borders = 180 * totals[:-1] / totals[-1]
    return borders.round(9).searchsorted(from_pole.round(9), "right").astype(np.int32)


@lru_cache(maxsize=16)
def _heights(shares: tuple[float, ...], height: int) -> tuple[int, ...]:
    totals = list(accumulate(map(_exactly, shares), initial=Fraction()))
    edges = [ceil(height * total / totals[-1] - Fraction(1, 2)) for total in totals]
    return tuple(lower - upper for upper, lower in pairwise(edges))


def _exactly(share: float) -> Fraction:
    """Convert a band's share of the field to an exact fraction.

    No rounding error can then decide which band gets a row that lies on their boundary.
    """
    return Fraction(share).limit_denominator(10**6)
