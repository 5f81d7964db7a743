"""Draw what a batch's mechanisms measured."""

from collections.abc import Iterator, Sequence

from alife.figures.drawing import curves
from alife.figures.drawing.canvas import NothingToDraw, Plot
from alife.figures.drawing.curves import VARIANT, Curve
from alife.figures.drawing.styles import Style
from alife.results.measures.lookup import mechanism_measures
from alife.results.measures.named import Measure
from alife.results.reading.totals import WHOLE_WORLD
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette


def measures(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a panel for each of the mechanisms' measures, with a line for each variant.

    If there is only one variant, each band gets a line instead.
    """
    by_band = len(entries) == 1
    lines = list(_by_band(request, entries[0]) if by_band else _by_variant(request, entries))
    if not lines:
        raise NothingToDraw("these mechanisms measure only the whole world. Leave --band out.")
    title = "What the mechanisms measured" + request.filters._replace(steps=None).words()
    lines_by = "band" if by_band else VARIANT
    return curves.draw(request, title, lines, "measure", lines_by, ("step", ""), share=False)


def _unit(measure: Measure) -> str:
    return "mean over organisms" if "band" in measure.filters else "in the whole world"


def _by_band(request: Request, entry: StoredVariant) -> Iterator[Curve]:
    totals = request.totals.among([entry])
    measured = totals.measured()
    values = curves.in_window(request, measured)
    for name, measure in mechanism_measures(totals).items():
        for place, band in enumerate([*entry.bands, WHOLE_WORLD]):
            if band in values[name] and band in (request.filters.band or [band]):
                about = {"measure": name, "band": "whole world" if band == WHOLE_WORLD else band}
                style = Style(palette.distinct(place))
                yield Curve(entry, about, values[name, band], style, unit=_unit(measure)).of(
                    measure
                )


def _by_variant(request: Request, entries: Sequence[StoredVariant]) -> Iterator[Curve]:
    totals = request.totals.among(entries)
    for name, measure in mechanism_measures(totals).items():
        if set(request.filters.given) <= set(measure.filters):
            values = measure.at_steps(totals)
            runs = set(values.index.unique("run"))
            values = curves.in_window(request, values)
            for entry in entries:
                if not runs.isdisjoint(entry.runs):
                    yield Curve(entry, {"measure": name}, values, unit=_unit(measure)).of(measure)
