"""Climate bands, and the preset climates."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field

from alife.latitude import latitudes_of_rows
from alife.rules.files import read_rule_file
from alife.rules.notation import respelled, to_text
from alife.scenario.written import full_path
from alife.terms import Array
from alife.values import Amount, Chance, Name, Section, Text, choose


def _read_rule_file(given: Any) -> Any:
    """No notation has a dot. The rule is kept as text, so the file is needed only once."""
    is_file = isinstance(given, Path) or (isinstance(given, str) and "." in given)
    return to_text(read_rule_file(full_path(given))) if is_file else given


RuleText = Annotated[Text, BeforeValidator(_read_rule_file), AfterValidator(respelled)]


class Band(Section):
    """Rows of the field that share a rule, spores and light."""

    name: Name = Field(description="Its name in logs and figures.")
    share: Annotated[Chance, Field(gt=0)] = Field(
        default=1.0, description="Its share of the latitudes. The shares add up to 1."
    )
    rule: RuleText = Field(
        default="B3/S23", description="The automaton's rule here, or the path of a rule file."
    )
    spores: Chance = Field(
        default=0.0,
        description="The chance per step that an empty cell turns live before the rule.",
    )
    light: Amount = Field(
        default=0.0, description="Energy per step for each cell of a level-1 body."
    )


def _mirrored(*northern: tuple[float, str, float, float]) -> list[dict[str, Any]]:
    """Five bands, from the share, rule, spores and light of the pole, the middle and equator."""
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


def preset(name: str) -> list[dict[str, Any]]:
    return _mirrored(*_PRESETS[choose(name, list(_PRESETS), "climate")])


def band_heights(bands: Sequence[Band], height: int) -> tuple[int, ...]:
    """How many rows each band has: those where (row + 0.5) / height falls within its share."""
    return _heights(tuple(band.share for band in bands), height)


def equal_area_bands(bands: Sequence[Band], height: int, degrees_north: float = 0.0) -> Array:
    """int32[row]: the band at its latitude, when the climate has moved so far north."""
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
    """So that a row on a boundary is not placed by a rounding error."""
    return Fraction(share).limit_denominator(10**6)
