"""Draw how genes have changed, compared with the marker gene, which only drifts."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd

from alife.figures.drawing import curves, styles
from alife.figures.drawing.canvas import Plot
from alife.figures.drawing.curves import Curve
from alife.figures.drawing.styles import Style
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.results.statistics.estimates import UNBOUNDED

_PAIR = ["median", "marker"]
_WHY = "nobody lived who had it"
_OF_EVERY_BODY = ["willingness", "divide_energy"]


def genes(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw how each gene changes over time, in a panel of its own, beside the neutral marker.

    Each variant and band gets one line for the gene and one for the marker.
    """
    lines = list(_curves(request, entries))
    title = "Each gene's median against the neutral marker's in the same organisms"
    labels = ("step", "change since first logged (doublings)")
    figure = curves.draw(request, title, lines, "gene", "line", labels)
    # A gene that is awake in only two runs has an interval that would flatten every panel.
    reach = 1.1 * np.nanmax([0.1, figure.numbers["mean"].abs().max()])
    figure.axes[0].set_ylim(-reach, reach)
    return figure


def _curves(request: Request, entries: Sequence[StoredVariant]) -> Iterator[Curve]:
    places = list(product(entries, request.filters.band or [None]))
    for (entry, band), style in zip(places, styles.in_order(len(places)), strict=True):
        moved = _doublings(request, entry, band)
        parts = [*request.titles([entry]) * (len(entries) > 1), band]
        name = ", ".join(filter(None, parts))
        dashed = Style(style.colour if len(places) > 1 else "#888888", styles.DASHED)
        for gene in moved.columns.unique("gene"):
            about = {"gene": gene, "line": name or "gene"}
            yield Curve(entry, about, moved["median", gene], style, UNBOUNDED, _WHY)
            about = {"gene": gene, "line": f"{name}: marker" if name else "marker"}
            yield Curve(entry, about, moved["marker", gene], dashed, UNBOUNDED, _WHY)


def _doublings(request: Request, entry: StoredVariant, band: str | None) -> pd.DataFrame:
    """Return how many times each gene's median has doubled since first logged, by run and step.

    The same is given for the marker, a gene with no effect, to compare it with. Mutation multiplies
    a gene, so on this scale (log2) drift is as likely to go up as down.
    """
    rows = request.reader.read("genes", _PAIR, entry.runs)
    rows = rows[
        (rows["band"] == band if band else rows["band"].isna()) & (rows["gene"] != "marker")
    ]
    rows = rows.astype({"run": str, "gene": str}).set_index(["run", "step", "gene"])[_PAIR]
    ratios = rows / rows.groupby(["run", "gene"]).transform("first")
    moved = np.log2(ratios.where(ratios > 0)).unstack("gene")
    names = list(rows.index.unique("gene")) or _OF_EVERY_BODY
    in_order = pd.MultiIndex.from_product([_PAIR, names], names=[None, "gene"])
    logged = request.totals.among([entry]).logged()
    return curves.in_window(request, moved.reindex(index=logged, columns=in_order))
