"""Draw which conversions are at work over time, in a world with substances."""

from collections.abc import Iterator, Sequence

from matplotlib.ticker import PercentFormatter

from alife.figures.drawing import curves, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import Curve
from alife.figures.drawing.styles import Style
from alife.organisms.roles.chemistry import conversions_of
from alife.results.evolution.role_colours import role_colours
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette


def conversions(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw the share of bodies in which each conversion is at work, with a line for each."""
    title = f"Conversions at work{request.filters.words()}"
    lines = _curves(request, curves.entries_drawn(request, entries))
    labels = ("step", "share of bodies")
    figure = curves.of_variants(request, entries, title, lines, "conversion", labels)
    for axes in figure.axes:
        if axes.get_subplotspec() or axes.get_ylabel() == labels[1]:
            axes.set_ylim(-0.02, 1.02)
            axes.yaxis.set_major_formatter(PercentFormatter(1))
    return figure


def _curves(request: Request, entries: Sequence[StoredVariant]) -> Iterator[Curve]:
    totals, style_of = request.totals.among(entries), _styles(request, entries)
    organisms = curves.in_window(request, totals.of("organisms"))
    counts = totals.conversions().reindex(index=organisms.index, columns=[*style_of]).fillna(0)
    shares = counts.div(organisms.where(organisms > 0), axis=0)
    for entry in entries:
        for name in (each.name for each in conversions_of(entry.tissues)):
            yield Curve(entry, {"conversion": name}, shares[name], style_of[name], (0, 1))


def _styles(request: Request, entries: Sequence[StoredVariant]) -> dict[str, Style]:
    """Return the style of each conversion's line, by name.

    Those of a chain go from pale to dark. Any other has its role's colour, and dashes beside them.
    """
    names = dict.fromkeys(each.name for e in entries for each in conversions_of(e.tissues))
    of_roles = role_colours(request.reader)
    of_chain = [name for name in names if name not in of_roles]
    ramp = dict(zip(of_chain, palette.ramp(palette.CHAIN, len(of_chain)), strict=True))
    dashes = styles.DASHED if ramp else styles.SOLID
    return {n: Style(ramp[n]) if n in ramp else Style(of_roles[n], dashes) for n in names}
