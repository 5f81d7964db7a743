"""Draw the result of an assay, which compares specimens by releasing them in one world."""

import textwrap
from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from alife.figures.drawing import canvas
from alife.figures.drawing.bodies import draw_body, role_patches, span
from alife.figures.drawing.canvas import Plot
from alife.organisms.body.shape import shape_text
from alife.organisms.roles.table import GLAND
from alife.results.evolution.role_colours import recoloured, role_colours
from alife.results.measures.assay import assay_table, released, with_rows
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.results.statistics.verdicts import HIGHER, LOWER
from alife.scenario.keys.specimens import SpecimenKeys
from alife.world.pictures import palette

ROW_INCHES, MAX_ROWS = 0.72, 60
CELL = 0.16  # inches, if there is room
COLOURS = {LOWER: palette.DISTINCT[2], HIGHER: palette.DISTINCT[0]}


def assay(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the result of an assay, in which saved organisms (specimens) compete in one world.

    Each specimen gets a row with its name, its body, its share of the body cells, and its cost: how
    much worse it did than the first specimen.
    """
    table = assay_table(request.reader, entries, request.confidence)
    rows, specimens = table.head(MAX_ROWS).to_dict("records"), released(entries[0])
    first, interval = shortened([next(iter(specimens))])[0], canvas.interval_note(request)
    title = f"Each specimen's share of cells, and its cost against {first} ({interval})"
    title += canvas.truncation_note(len(rows), len(table), "row")
    if n_crowded := table.drop_duplicates("variant")["runs_crowded"].sum():
        title += f"\nRuns left out because not all the copies found room: {n_crowded:,}"
    stored = [keys for entry in entries for keys in with_rows(request.reader, entry).values()]
    shown = [*map(SpecimenKeys.model_validate, stored[:MAX_ROWS])]
    drawings = [shape_text(each.cells, each.role_table) for each in shown]
    widest, colours = max(map(span, drawings)), role_colours(request.reader)
    has_glands = any(cell.role == GLAND for each in shown for cell in each.cells)
    # Rows grow, up to a limit, to make room for the glands' numbers.
    row_inches = min(max(ROW_INCHES, has_glands * widest * CELL / 0.9), 2.2 * ROW_INCHES)
    cell = min(0.95 * row_inches / widest, CELL)
    figure = canvas.blank(11.5, row_inches * len(rows) + 1.3, title)
    ratios = [4.4, row_inches / ROW_INCHES, 4.6]
    words, bodies, shares = figure.subplots(1, 3, sharey=True, width_ratios=ratios)
    for place, (row, drawing) in enumerate(zip(rows, drawings, strict=True)):
        _describe(words, place, row)
        draw_body(bodies, drawing, recoloured(shown[place].role_table, colours), (0.5, place), cell)
        colour = COLOURS.get(row["corrected_verdict"], palette.FAINT_TEXT)
        canvas.draw_estimate(shares, place, row, "share", colour)
        shares.text(1.05, place, _verdict(row), color=colour, va="center", fontsize=9)
    shares.axvline(1 / len(specimens), color=palette.FAINT_TEXT, linewidth=0.8, zorder=0)
    shares.set(xlim=(-0.03, 1.03), ylim=(len(rows) - 0.5, -0.5), yticks=[])
    shares.set_xlabel(
        "share of the specimens' cells in the second half\nthe line marks equal shares"
    )
    shares.spines["left"].set_visible(False)
    for axes in (words, bodies):
        axes.set_axis_off()
    if any(entry.has_tissues for entry in entries):
        canvas.add_legend(figure, role_patches(request, entries), "role")
    figure.add_numbers(table)
    return figure


def _describe(axes: Axes, place: int, row: Any) -> None:
    change = "\n".join(textwrap.fill(line, 66) for line in row["change"].splitlines())
    name, up = shortened([row["specimen"]], 44)[0], 0.3 * bool(change)
    axes.text(0, place - up, name, weight="bold", va="center_baseline", in_layout=False)
    axes.text(0, place - 0.15, change, fontsize=canvas.SMALL, va="top", in_layout=False)


def _verdict(row: Any) -> str:
    if not row["runs"]:
        return "too little room" if row["runs_crowded"] else "all died out"
    cost = f"cost {row['cost']:.0%}\n" * (row["corrected_verdict"] != "baseline")
    return f"{cost}{row['corrected_verdict']}"
