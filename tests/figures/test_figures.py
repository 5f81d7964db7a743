"""What the figures draw, and the report that holds them."""

import base64
import io
from html.parser import HTMLParser

import numpy as np
import pytest
from folders import run_here, tiny
from PIL import Image

import alife
from alife.figures.kinds import OF_LEARNERS
from alife.figures.report import report_page
from alife.results.reading.reader import Reader
from alife.results.request import ask
from alife.results.statistics import estimates


@pytest.mark.parametrize("per_area", [False, True])
def test_a_panel_for_each_variant_with_the_mean_and_its_interval(sweep, per_area):
    results = alife.load(sweep)
    figure = results.plot("bands", per_area)
    assert [axes.get_title() for axes in figure.axes] == list(results.runs["variant"].unique())
    for axes in figure.axes:
        rows = results.bands[results.bands["variant"] == axes.get_title()].query(
            "band == 'equator'"
        )
        counts = rows.pivot_table("organisms", "step", "replicate") * (
            1000 / 164 if per_area else 1
        )
        np.testing.assert_allclose(axes.lines[2].get_xydata(), counts.mean(axis=1).reset_index())
        corners = axes.collections[2].get_paths()[0].vertices
        drawn, last = corners[corners[:, 0] == 22, 1], counts.loc[22]
        expected = estimates.mean_interval(last.to_numpy(), 0.95, estimates.POSITIVE)
        assert (drawn.min(), drawn.max()) == pytest.approx(expected)
    assert figure.axes[0].get_xlabel() == "step"
    assert ("per 1,000 habitable cells" in figure.axes[0].get_ylabel()) == per_area


def test_a_band_and_a_title_are_the_same_in_a_chosen_panel(mixed):
    results = alife.load(mixed)
    together, (alone,) = results.plot().axes[2], results.plot(variant="bare").axes
    assert together.lines[0].get_color() == alone.lines[0].get_color()
    assert results.plot(variant="base").axes[0].get_title().startswith("base: ")


def test_unequal_bins_of_latitude_make_no_stripes(workdir):
    full = {"organisms": False, "start.density": 1, "steps": 0, "log.latitude_bins": 7}
    results = run_here("out", tiny(full))
    assert results.latitudes["area"].nunique() == 2
    heat = results.plot("latitudes").axes[0].collections[0].get_array()
    np.testing.assert_allclose(heat, 41 * 20 / 7)


@pytest.mark.parametrize("kind", ["bands", "latitudes", "levels", "map", "globe", *OF_LEARNERS])
def test_every_kind_copes_with_unlike_variants(mixed, kind):
    figure = alife.load(mixed).plot(kind)
    needs = kind == "levels" or kind in OF_LEARNERS
    titles = [axes.get_title().split(",")[0] for axes in figure.axes if axes.get_title()]
    if kind == "shares":
        titles = [label.get_text().split(":")[0] for label in figure.axes[0].get_yticklabels()]
    assert titles == ["base", "marching", *["bare"] * (not needs), "extinct"]


def test_a_frozen_copy_is_drawn_beside_its_learner_only_against_the_same_rival(workdir):
    frozen = {"name": "puppets:Marching", "label": "frozen", "learning": False}
    duels = [["puppets:Marching", "random"], ["puppets:Marching", "greedy"], [frozen, "random"]]
    results = run_here("out", tiny({"steps": 8, "sweep": {"organisms.learners": duels}}))
    figure = results.plot("learning")
    assert [[line.is_dashed() for line in axes.lines] for axes in figure.axes] == [
        [False, False, True],
        [False, False],
    ]
    learner, rival, copy = figure.axes[0].lines
    assert learner.get_color() == copy.get_color() != rival.get_color()
    assert Image.open(io.BytesIO(figure._repr_png_())).format == "PNG"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.text += text


def test_the_report_needs_no_other_file_and_names_stay_text(hostile):
    page = Page(report_page(ask(Reader(hostile))))
    assert not {"script", "b", "link", "iframe"} & {tag for tag, _ in page.tags}
    for text in ("<script>", "<img src=x onerror=alert(1)>", "</td><b>{0}", "1 finished"):
        assert text in page.text
    sources = [each[key] for _, each in page.tags for key in ("src", "href") if key in each]
    assert len(sources) == 9
    for source in sources:
        content = base64.b64decode(source.removeprefix("data:image/png;base64,"), validate=True)
        assert Image.open(io.BytesIO(content)).width > 500
