"""Draw the main effects and the interactions in a grid of swept keys."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.patches import Patch

from alife.figures.drawing import canvas
from alife.figures.drawing.canvas import Plot
from alife.results.measures.effects import effects_table
from alife.results.measures.measurement import Measurement
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.results.statistics.verdicts import HIGHER, LOWER
from alife.results.text.sheets import short_terms
from alife.world.pictures import palette

MAX_ROWS = 40
_KINDS = (  # in the order of their colours
    "main effect: what the change adds",
    "interaction: both together, minus each alone",
)


def _label(term: str, contrast: str) -> str:
    """Name an effect by its changes, like `light: 0.2 → 1`, with a line for each of its keys."""
    lines = []
    for key, change in zip(term.split(" x ", 1), contrast.split(", with ", 1), strict=False):
        first, _, later = change.partition(" to ")
        lines.append(canvas.wrapped(f"{key.partition('=')[0]}: {first} → {later}", 3.6))
    return "\nwith ".join(lines)


def effects(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a row for each swept key's main effect on a measure, and for each pair's interaction."""
    measured = request.measured
    if len(entries) < len(request.totals.entries):
        measured = Measurement(
            request.totals.among(entries), measured.measure.function or measured.name
        )
    table = effects_table(measured, request.confidence)
    shown = table[:MAX_ROWS]
    notes = [canvas.interval_note(request, table["difference_low"].notna().any())]
    notes += measured.caveats(entries)
    title = f"Effects on {measured.words}{canvas.in_brackets(notes)}"
    title += canvas.truncation_note(len(shown), len(table), "effect")
    figure, (axes,) = canvas.panels(title, [""], aspect=0.15 + 0.06 * len(shown))
    for place, row in enumerate(shown.to_dict("records")):
        colour = palette.distinct(int(" x " in row["term"]))
        axes.hlines(place, row["corrected_low"], row["corrected_high"], colour, linewidth=0.8)
        is_established = row["corrected_verdict"] in (HIGHER, LOWER)
        canvas.draw_estimate(axes, place, row, "difference", colour, is_established)
    axes.axvline(0, color=palette.FAINT_TEXT, linewidth=0.8, zorder=0)
    names = zip(short_terms(shown["term"]), shown["contrast"], strict=True)
    canvas.name_rows(axes, [_label(*each) for each in names])
    handles: dict[str, Artist] = {
        _KINDS[n]: Patch(color=palette.distinct(n))
        for n in sorted({int(" x " in term) for term in shown["term"]})
    }
    canvas.add_legend(figure, handles, "")
    axes.set_xlabel(
        f"difference in {measured.measure.axis_label}\n"
        "thin line: corrected interval; filled dot: established"
    )
    figure.add_numbers(table)
    return figure
