"""Events and climate on figures, overlays, labels, fonts, and the files that figures become."""

import random
import warnings
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny

import alife
from alife.figures.drawing import canvas, fonts
from alife.figures.kinds import KINDS, OF_SPECIES, OF_TRIALS
from alife.results.reading.names import decimals_for, shortened


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    events = [
        {"name": "dusk", "at": 8, "over": 12, "set": {"climate.equator.light": 0}},
        {"name": "cull", "at": 2, "every": 2, "kill": {"share": 0.01}},
        {"at": 30, "place": {"n": 1}},
    ]
    changes = {"steps": 40, "events": events, "seasons": {"period": 32, "tilt": 27}}
    changes |= {"climate.equator.light": 2, "log.latitude_bins": 20}
    return run_here(tmp_path_factory.mktemp("changing"), tiny(changes))


def test_events_are_marked_and_a_frequent_one_only_in_its_lane(changing):
    (axes,) = changing.plot("bands").axes
    _, lanes = axes.child_axes
    assert {text.get_text() for text in lanes.texts} == {"dusk", "cull ×19", "place"}
    assert [(span.get_x(), span.get_width()) for span in axes.patches] == [(8, 12)]
    assert [line.get_xdata()[0] for line in axes.lines[5:]] == [30]
    assert lanes.get_xlim() == axes.get_xlim()
    assert axes.set_xlim(5, 15) == lanes.get_xlim()
    _, lanes = changing.plot("bands", steps="24:").axes[0].child_axes
    assert {text.get_text() for text in lanes.texts} == {"cull", "place"}


def test_the_light_and_the_borders_follow_the_climate_table(changing):
    climate = changing.climate
    light, _ = changing.plot("bands", band="equator").axes[0].child_axes
    expected = climate[climate["latitude"].abs() < 18].groupby("step")["light"].mean()
    np.testing.assert_allclose(light.lines[0].get_ydata(), expected)
    axes = changing.plot("latitudes").axes[0]
    grid = climate.pivot(index="latitude", columns="step", values="light")
    np.testing.assert_allclose(axes.child_axes[0].collections[0].get_array(), grid)
    of_equator = axes.collections[1].get_paths()[0].vertices
    for step, borders in {0: {-18, 18}, 8: {9, 45}, 24: {-45, -9}}.items():
        assert set(of_equator[of_equator[:, 0] == step, 1].round()) == borders


def test_overlaid_variants_are_the_same_lines_in_one_panel(sweep):
    results = alife.load(sweep)
    apart, together = (
        results.plot(band="equator", level=1, overlay=each) for each in (False, True)
    )
    (panel,) = together.axes
    for axes, line in zip(apart.axes, panel.lines, strict=True):
        np.testing.assert_array_equal(axes.lines[0].get_xydata(), line.get_xydata())
    rows = results.levels.query("band == 'equator' and level == 1")
    expected = rows.groupby(["variant", "step"], observed=True)["organisms"].mean()
    np.testing.assert_allclose(together.numbers["mean"], expected)


OF_OTHER_DESIGNS = {"sensitivity", "ranking", "assay", "regions", "effects", "search"}
OF_OTHER_DESIGNS |= {"conversions"}


@pytest.mark.parametrize(
    "kind", sorted(KINDS.keys() - {*OF_OTHER_DESIGNS, *OF_TRIALS, *OF_SPECIES})
)
def test_every_kind_has_labelled_axes_and_numbers(sweep, kind):
    figure = alife.load(sweep).plot(kind)
    assert kind == "globe" or any(axes.get_xlabel() for axes in figure.axes)
    assert figure.numbers["variant"].nunique() == 2


def test_text_stays_text_in_svg_pdf_and_csv(hostile, workdir):
    command(f"plot {hostile} bands --out bands.svg --numbers")
    assert {"=1+1", "$\\oops$", "step"} <= set(ElementTree.parse("bands.svg").getroot().itertext())
    assert {"'=1+1", "_x"} <= set(pd.read_csv("bands.csv")["band"])
    alife.load(hostile).plot().savefig("bands.pdf")
    assert b"/FontFile2" in Path("bands.pdf").read_bytes()


def test_shortening_keeps_different_names_different():
    rng = random.Random(0)
    parts = ["organisms.energy.", "a.", "light", "=1", "=2", ", ", " ", "…", "x" * 30]
    for _ in range(300):
        names = ["".join(rng.choices(parts, k=rng.randrange(9))) for _ in range(12)]
        assert len(set(shortened(names, rng.randrange(5, 60)))) == len(set(names))


def test_long_variants_keep_their_values(workdir):
    sweep = {"organisms.energy.light_falloff": [1, 2], "organisms.genes.divide_energy": [2, 4]}
    changes = {"steps": 1, "organisms.learners": ["greedy", "random"], "sweep": sweep}
    labels = run_here("out", tiny(changes)).plot("shares").axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == [
        f"light_falloff={a}.0, divide_energy={b}.0: greedy" for a in (1, 2) for b in (2, 4)
    ]


@pytest.mark.parametrize("values", [[0.00011, 0.00012], [1000.1, 1000.2], [5, 5000]])
def test_rounding_keeps_the_extremes_apart(values):
    assert len({f"{value:.{decimals_for(values)}f}" for value in values}) == 2


def test_a_missing_letter_comes_from_another_font_or_is_warned_of_once(monkeypatch):
    monkeypatch.setattr(fonts, "_warned_of", set())
    # Matplotlib ships the first in STIX, but not in DejaVu Sans.
    figure = canvas.blank(2, 1, "\N{WATCH}")
    with warnings.catch_warnings(action="error"):
        fonts.supply_letters(figure)
        figure.draw_without_rendering()
    monkeypatch.setattr(fonts, "_installed", list)
    with pytest.warns(UserWarning, match="no installed font has 北.*Noto") as warned:
        for _ in range(2):
            fonts.supply_letters(canvas.blank(2, 1, "北"))
    assert len(warned) == 1


def test_a_legend_does_not_break_a_long_key_in_the_middle():
    names = [f"mechanisms.winter.settings.bite={value}" for value in (0.0, 2.0)]
    assert canvas.legend_labels(names) == ["bite=0.0", "bite=2.0"]
