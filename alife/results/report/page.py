"""A batch as one HTML page that needs no other file and runs no script."""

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

from alife.files import shell
from alife.results.plots import plotting
from alife.results.plots.drawing import figures
from alife.results.plots.kinds import KINDS, OF_VARIANTS
from alife.results.report.wording import glossary, put_in_words
from alife.results.request import Request
from alife.store.layout import FINISHED

MAX_RUNS_LISTED = 500
MAX_ROWS_OPEN = 24  # longer tables are folded away
MAX_PANELS = 12
MAX_PANELS_OPEN = 9  # with more variants, so are all figures but the first
SMALLEST_TEXT = 10  # pixels. A figure scrolls sideways rather than shrink its text below this.
PIXELS_PER_INCH = 110  # where the page has room


class Image(NamedTuple):
    content: str  # a PNG, in base 64
    width: int  # in pixels, where the page has room
    least_width: int


def report_page(request: Request) -> str:
    reader, runs = request.reader, request.reader.runs
    unfinished_first = runs.sort_values("status", key=lambda s: s == FINISHED, kind="stable")
    listed = unfinished_first.head(MAX_RUNS_LISTED).astype(object)
    example = next(filter(reader.has_begun, runs["run"]), None)
    account = put_in_words(request.comparison) if reader.finished else None
    images = _images(request)
    template = files("alife.results.report").joinpath("page.html").read_text(encoding="utf-8")
    environment = Environment(autoescape=True, undefined=StrictUndefined)
    environment.filters["with_code"] = _with_code
    return environment.from_string(template).render(
        glossary=glossary(account.sheets) if account else [],
        notes={kind.caption: kind.note for kind in KINDS.values()},
        scenarios={entry.scenario: entry.resolved["description"] for entry in reader.entries},
        version=reader.manifest["alife"],
        command=reader.manifest["command"],
        folder=shell.quote(str(reader.folder)),
        one_run=example and shell.quote(str(reader.layout.state(example))),
        counts=runs["status"].value_counts().to_dict(),
        n_runs=len(runs),
        n_variants=len(reader.entries),
        runs=listed.where(listed.notna(), "").to_dict("records"),
        account=account,
        max_rows_open=MAX_ROWS_OPEN,
        filters=request.filters.words().strip(),
        figures=images,
        n_open=len(images) if len(reader.entries) <= MAX_PANELS_OPEN else 1,
    )


def _with_code(text: str) -> str:
    """As HTML, with what is between backticks set as code."""
    return re.sub("`([^`]+)`", r"<code>\1</code>", html.escape(text))


def _images(request: Request) -> dict[str, Image]:
    """By caption. The measure goes only to the figures that have no subject of their own."""
    kinds = plotting.usual_kinds(request, request.filters.given)
    n_variants = len(request.totals.entries)
    repeats = {"globe": n_variants > 1, "series": "comparison" in kinds}  # of what another shows
    plain, images = replace(request, measure=None, max_panels=MAX_PANELS), {}
    own = dict.fromkeys(OF_VARIANTS, request)
    own["bands"] = replace(plain, per_area=True, overlay=n_variants > MAX_PANELS)
    for kind in kinds:
        if not repeats.get(kind):
            with figures.narrow():
                figure = plotting.plot_or_notice(own.get(kind, plain), kind)
            images[KINDS[kind].caption] = _image(figure)
    return images


def _image(figure: figures.Plot) -> Image:
    content, inches = base64.b64encode(_as_png(figure)).decode(), figure.get_figwidth()
    texts = (text for text in figure.findobj(Text) if text.get_visible() and text.get_text())
    points = min((float(text.get_fontsize()) for text in texts), default=figures.SMALL)
    return Image(
        content, round(inches * PIXELS_PER_INCH), ceil(inches * 72 * SMALLEST_TEXT / points)
    )


def _as_png(figure: figures.Plot) -> bytes:
    """`savefig` gives the same pixels, but goes through the drawing twice."""
    buffer = io.BytesIO()
    figure.set_dpi(figures.DPI)
    with figures.styled():
        FigureCanvasAgg(figure).print_png(buffer)
    return buffer.getvalue()
