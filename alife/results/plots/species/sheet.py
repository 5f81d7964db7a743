"""What the figures of species share: one replicate of each variant, and their words and colours."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from alife.render import palette
from alife.results.evolution.species import RunSpecies
from alife.results.measures.measurement import OUTSIDE
from alife.results.plots.drawing import figures
from alife.results.plots.drawing.bodies import draw_body
from alife.results.reading.variants import Entry
from alife.terms import DIETS, LEAF, MOUTH

MAX_VARIANTS = 6  # since each takes much room
DIET_COLOURS = dict(zip(DIETS, (palette.ROLES[LEAF], "#A8916B", palette.ROLES[MOUTH]), strict=True))


def which_runs(shown: Sequence[Entry], entries: Sequence[Entry]) -> str:
    """To end a title."""
    first = ", in the first replicate" * any(len(entry.runs) > 1 for entry in shown)
    return first + figures.first_few(len(shown), len(entries))


def why_empty(species: RunSpecies) -> str:
    is_part = len(species.steps) < len(species.every_step)
    return figures.NOBODY_LIVED + " in these steps" * is_part if len(species.steps) else OUTSIDE


def draw_type(
    axes: Axes,
    species: RunSpecies,
    name: str,
    at: Sequence[float],
    cell: float,
    colour: str | None = None,
) -> None:
    """Draw a species' body. Without tissues it is all one stuff, which has the `colour`."""
    colour = None if species.entry.has_tissues else colour
    draw_body(axes, species.types["body"].get(name, ""), at, cell, colour)
