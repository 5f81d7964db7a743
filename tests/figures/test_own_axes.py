"""Drawing into a user's own axes."""

import io
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny
from matplotlib.figure import Figure
from matplotlib.text import Text

import alife
from alife.figures.kinds import KINDS

FIXTURES = Path(__file__).parents[1] / "fixtures" / "format-4"
BRIEF = {"steps": 6, "events": [], "mechanisms": [], "log.organisms": False}
FIRST = "climate.equator.light=9.0"


@pytest.fixture(scope="module")
def folders(tmp_path_factory, sweep):
    """Folders among which each kind of figure finds one that it fits."""
    home = tmp_path_factory.mktemp("kinds")
    isle = {"name": "isle", "circle": {"latitude": 0, "longitude": 0, "radius": 60}}
    designs = [
        {"sweep": {"organisms.learners": {"pairs": ["still", "greedy", "random"]}}},
        {"sample": {"n": 6, "keys": {"start.founders": [1, 16]}}},
        {"search": {"maximise": "energy", "keys": {"climate.equator.light": [0, 3]}, "runs": 40}},
        {"geography": {"regions": [isle]}},
        {"organisms.tissues": {"chain": True, "genome": "any cell -> gland 1, at most 1"}},
        {"organisms.reference": "oracle", "organisms.food": {"reversal": 8}, "steps": 24}
        | {"organisms.learners": ["greedy", "random"], "log.every": 1},
        {"sweep": {"world.noise": [0, 5], "start.founders": [6, 12]}, "replicates": 3},
    ]
    made = [run_here(home / str(n), tiny(BRIEF | each)).folder for n, each in enumerate(designs)]
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        Path("plant.yaml").write_text("{body: L L L, genome: any cell -> leaf, learner: still}")
        Path("garden.yaml").write_text("{world: {width: 41, height: 20}, organisms.tissues: true}")
        command("assay plant.yaml --knock-outs --in garden.yaml --n 4 --steps 6 --out assay")
    return [sweep, FIXTURES / "run", FIXTURES / "tissues", *made, home / "assay"]


def words_in(*drawn):
    texts = (text for each in drawn for text in each.findobj(Text) if text.get_visible())
    return {word for text in texts for word in text.get_text().split()}


def marks_of(axes):
    lines = [np.asarray(line.get_xydata()).tolist() for line in axes.lines]
    return repr([lines, len(axes.collections), len(axes.images), len(axes.patches)])


def own_figure(folders, kind):
    for results in map(alife.load, folders):
        try:
            return results, results.plot(kind)
        except alife.InputError:
            continue
    raise AssertionError(f"no folder here fits {kind}")


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:this figure's bodies")
@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "guide"])
def test_every_kind_draws_what_its_own_figure_has(folders, kind):
    results, own = own_figure(folders, kind)
    panels = [axes for axes in own.axes if axes.get_subplotspec()]
    figure = Figure((5 * len(panels) + 5, 6))
    other, *given = figure.subplots(1, len(panels) + 1)
    figure.draw_without_rendering()
    before = other.get_position().bounds, words_in(other)
    drawn = results.plot(kind, ax=given)
    figure.draw_without_rendering()
    assert drawn.axes == given and figure.axes == [other, *given]
    assert sorted(map(marks_of, given)) == sorted(map(marks_of, panels))
    pd.testing.assert_frame_equal(drawn.numbers, own.numbers)
    titles = [own.get_suptitle(), own.get_supxlabel(), *(axes.get_title() for axes in panels)]
    keys = [text.get_text() for legend in own.legends for text in legend.get_texts()]
    bars = [axes.get_ylabel() for axes in own.axes if axes not in panels]
    assert set(" ".join([*titles, *keys, *bars]).split()) <= words_in(*given)
    assert (other.get_position().bounds, words_in(other)) == before and not other.has_data()
    assert not (figure.texts or figure.legends)
    if 1 < len(panels) <= 6:
        host = Figure((12, 8), layout="constrained").subplots()
        divided = results.plot(kind, ax=host)
        host.figure.draw_without_rendering()
        assert [*map(marks_of, divided.axes)] == [*map(marks_of, given)]


@pytest.mark.slow
@pytest.mark.parametrize("layout", [None, "constrained", "tight", "subfigures"])
def test_keys_and_titles_keep_clear_of_the_neighbours(sweep, layout):
    figure = Figure((11, 4), layout="constrained" if layout == "subfigures" else layout)
    figure.suptitle("mine")
    if layout == "subfigures":
        left, right = (part.subplots() for part in figure.subfigures(1, 2))
    else:
        left, right = figure.subplots(1, 2)
    results, style = alife.load(sweep), dict(mpl.rcParams)
    first, second = results.plot("bands", ax=left).axes
    results.plot("latitudes", variant=FIRST, ax=right)
    figure.draw_without_rendering()
    boxes = [each.get_tightbbox() for each in (left, right)]
    assert boxes[0].x0 >= 0 and boxes[0].x1 <= boxes[1].x0 and boxes[1].x1 <= figure.bbox.x1
    assert (
        first.bbox.x1 < second.bbox.x0 < second.bbox.x1 < left.get_legend().get_window_extent().x0
    )
    assert first.get_ylim() == second.get_ylim() and first.lines and second.lines
    assert tuple(figure.get_size_inches()) == (11, 4) and figure.get_suptitle() == "mine"
    assert dict(mpl.rcParams) == style


def test_the_wrong_number_of_axes_is_refused_before_anything_is_drawn(sweep):
    figure, results = Figure(), alife.load(sweep)
    given = figure.subplots(1, 3)
    with pytest.raises(alife.InputError, match=r"2 panels .* has 1.*`variant=`.*`overlay=True`"):
        results.plot("bands", ax=given[:1])
    with pytest.raises(alife.InputError, match=r"has 3\. Give 2 axes"):
        results.plot("bands", ax=given)
    with pytest.raises(alife.InputError, match="species"):
        results.plot("map", colour="species", ax=given[:2])
    with pytest.raises(alife.InputError, match="whole page"):
        alife.load(FIXTURES / "tissues").plot("guide", ax=given[0])
    for bad, message in ((figure, "not a Figure"), ([given[0]] * 2, "twice")):
        with pytest.raises(alife.InputError, match=message):
            results.plot("bands", ax=bad)
    assert not any(axes.has_data() or axes.get_title() or axes.child_axes for axes in given)


def test_pyplot_keeps_its_current_axes_and_shared_axes_stay_as_they_were(sweep):
    import matplotlib.pyplot as plt

    figure, grid = plt.subplots(2, 2, sharey="col")
    drawn = alife.load(sweep).plot("latitudes", ax=grid[0])
    assert plt.gca() is grid[1, 1] and plt.get_fignums() == [figure.number]
    assert not grid[1, 0].get_shared_y_axes().joined(*grid[1])
    assert drawn.title == "Population by latitude over time (mean of replicates)"
    plt.close(figure)


@pytest.mark.filterwarnings("ignore:Glyph")
def test_names_stay_text_and_the_user_can_still_write_formulas(hostile):
    figure = Figure(layout="constrained")
    axes = figure.add_subplot()
    alife.load(hostile).plot("map", ax=axes)
    figure.savefig(io.BytesIO())  # which fails on `$\oops$` if that is taken for a formula
    assert "$\\oops$" in words_in(axes) and axes.xaxis.label.get_parse_math()


def test_a_figure_of_fixed_scale_warns_of_small_axes():
    with pytest.warns(UserWarning, match="may overlap in axes of 1.6 by 1.5 inches"):
        alife.load(FIXTURES / "tissues").plot("forms", ax=Figure((2.05, 2)).subplots())
