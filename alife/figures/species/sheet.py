"""Define the limits, colours, wording and drawing of bodies that the figures of species share."""

from collections.abc import Sequence

from matplotlib.axes import Axes

from alife.figures.drawing import canvas
from alife.figures.drawing.bodies import draw_body
from alife.organisms.roles.table import GLAND_ROW, USUAL_ROLES
from alife.results.evolution.species import RunSpecies
from alife.results.measures.measurement import OUTSIDE
from alife.results.reading.variants import StoredVariant

MAX_VARIANTS = 6  # since each takes much room
DIET_COLOURS = {
    "light": USUAL_ROLES["leaf"].colour,
    "grazing": "#A8916B",
    "biting": USUAL_ROLES["mouth"].colour,
    "converting": GLAND_ROW.colour,
    "waste": "#0E8FAD",
}


def which_runs(shown: Sequence[StoredVariant], entries: Sequence[StoredVariant]) -> str:
    """Return the end of a figure's title, which says which replicate and variants it shows."""
    first = ", in the first replicate" * any(len(entry.runs) > 1 for entry in shown)
    return first + canvas.truncation_note(len(shown), len(entries))


def why_empty(species: RunSpecies) -> str:
    """Return the reason why a run has no species to draw."""
    is_part = len(species.steps) < len(species.every_step)
    return canvas.NOBODY_LIVED + " in these steps" * is_part if len(species.steps) else OUTSIDE


def draw_type(
    axes: Axes,
    species: RunSpecies,
    name: str,
    at: Sequence[float],
    cell: float,
    colour: str | None = None,
) -> None:
    """Draw the typical body of a species, with each cell in the colour of its role.

    If the run has no tissues, so that cells have no roles, they are all drawn in `colour`.
    """
    colour = None if species.entry.has_tissues else colour
    draw_body(axes, species.types["body"].get(name, ""), species.role_table, at, cell, colour)
