"""Build the report: one HTML page about a batch, which needs no other file and runs no script."""

import base64
import html
import io
import re
from dataclasses import replace
from importlib.resources import files
from math import ceil
from typing import NamedTuple

from jinja2 import Environment, StrictUndefined
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from alife import terminal
from alife.figures import plotting
from alife.figures.drawing import canvas
from alife.figures.kinds import KINDS, OF_VARIANTS
from alife.results.methods.paragraph import methods_paragraph
from alife.results.request import Request, ask
from alife.results.text.findings import glossary, put_in_words
from alife.store.layout import FINISHED

MAX_RUNS_LISTED = 500
MAX_ROWS_OPEN = 24  # longer tables are folded away
MAX_PANELS = 12
MAX_PANELS_OPEN = 9  # with more variants than this, all figures but the first are folded away
SMALLEST_TEXT = 10  # pixels. A figure scrolls sideways rather than shrink its text below this.
PIXELS_PER_INCH = 110  # where the page has room


class ReportImage(NamedTuple):
    """A report image is a figure for the HTML report, as a PNG in base 64.

    It has the width at which it is usually shown, and the least width to which it may shrink.
    """

    content: str  # a PNG, in base 64
    width: int  # in pixels, where the page has room
    least_width: int


def report_page(request: Request) -> str:
    """Return the report's HTML: the comparison, the figures, the methods and each run's status."""
    reader, runs = request.reader, request.reader.runs
    unfinished_first = runs.sort_values("status", key=lambda s: s == FINISHED, kind="stable")
    listed = unfinished_first.head(MAX_RUNS_LISTED).astype(object)
    example = next(filter(reader.has_begun, runs["run"]), None)
    account = put_in_words(request.comparison) if reader.finished else None
    images = _images(request)
    template = files("alife.figures").joinpath("report.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.filters["with_code"] = _with_code
    return environment.from_string(template).render(
        glossary=glossary(account.sheets) if account else [],
        notes={kind.caption: kind.note for kind in KINDS.values()},
        scenarios={entry.scenario: entry.resolved["description"] for entry in reader.entries},
        version=reader.manifest["alife"],
        command=reader.manifest["command"],
        folder=terminal.quote(str(reader.folder)),
        one_run=example and terminal.quote(str(reader.layout.state(example))),
        counts=runs["status"].value_counts().to_dict(),
        n_runs=len(runs),
        n_variants=len(reader.entries),
        runs=listed.where(listed.notna(), "").to_dict("records"),
        account=account,
        max_rows_open=MAX_ROWS_OPEN,
        filters=request.filters.words().strip(),
        methods=methods_paragraph(request if account else ask(reader)),
        figures=images,
        n_open=len(images) if len(reader.entries) <= MAX_PANELS_OPEN else 1,
    )


def _with_code(text: str) -> str:
    """Return the text as HTML, with what is between backticks set as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))


def _images(request: Request) -> dict[str, ReportImage]:
    """Draw the figures of a batch's HTML report, and return them by caption.

    A measure that the user asked for is used only by the figures that compare variants.
    """
    kinds = plotting.usual_kinds(request, request.filters.given)
    n_variants = len(request.totals.entries)
    repeats = {"globe": n_variants > 1, "series": "comparison" in kinds}  # these add nothing
    plain, images = replace(request, measure=None, max_panels=MAX_PANELS), {}
    own = dict.fromkeys(OF_VARIANTS, request)
    own["bands"] = replace(plain, per_area=True, overlay=n_variants > MAX_PANELS)
    for kind in kinds:
        if not repeats.get(kind):
            with canvas.narrow():
                figure = plotting.plot_or_notice(own.get(kind, plain), kind)
            images[KINDS[kind].caption] = _image(figure)
    return images


def _image(figure: canvas.Plot) -> ReportImage:
    content, inches = base64.b64encode(_as_png(figure)).decode(), figure.get_figwidth()
    texts = (text for text in figure.findobj(Text) if text.get_visible() and text.get_text())
    points = min((float(text.get_fontsize()) for text in texts), default=canvas.SMALL)
    return ReportImage(
        content, round(inches * PIXELS_PER_INCH), ceil(inches * 72 * SMALLEST_TEXT / points)
    )


def _as_png(figure: canvas.Plot) -> bytes:
    """Return the figure as a PNG. `savefig` gives the same pixels, but draws everything twice."""
    buffer = io.BytesIO()
    figure.set_dpi(canvas.DPI)
    with canvas.styled():
        FigureCanvasAgg(figure).print_png(buffer)
    return buffer.getvalue()
