"""A figure draws what its title says, and an interval keeps to what its measure can be."""

import numpy as np
import pytest
from folders import command, run_here, tiny
from matplotlib.collections import PolyCollection

import alife
from alife.results.reading.variants import as_setting
from alife.results.text.findings import put_in_words

BRIEF = {"steps": 4, "events": [], "mechanisms": [], "log.organisms": False}
FOOD = "organisms.energy.food"
GAUGE = """
import alife

class Gauge(alife.Mechanism):
    shared = {"luck": alife.State()}

    def apply(self, now):
        now.shared["luck"] = now.world_random()

    def measure(self, now):
        luck = now.shared["luck"]
        return {"part": luck, "count": 9 * luck, "balance": luck - 0.5}
"""


def title_of(figure):
    return " ".join((figure.get_suptitle() or figure.axes[0].get_title()).split())


def shadings(figure):
    return [c for axes in figure.axes for c in axes.collections if isinstance(c, PolyCollection)]


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    keys = {FOOD: [0.5, 2], "start.founders": [1, 16]}
    changes = BRIEF | {"sample": {"n": 14, "keys": keys}}
    return run_here(tmp_path_factory.mktemp("sample"), tiny(changes))


def test_a_comparison_with_too_few_runs_draws_no_interval(sweep):
    results = alife.load(sweep)
    few = alife.load(sweep, results.runs.query("replicate < 3")["run"]).plot("comparison")
    assert "too few runs for an interval" in title_of(few) and not shadings(few)
    enough = results.plot("comparison")
    assert "95% interval" in title_of(enough) and len(shadings(enough)) == 2


def test_an_interval_is_cut_only_at_the_bounds_that_its_measure_declares(workdir):
    (workdir / "gauge.py").write_text(GAUGE)
    changes = {"steps": 24, "replicates": 2, "mechanisms": ["gauge.py:Gauge"]}
    results = run_here("out", tiny(BRIEF | changes))
    assert results.plot("series", measure="organisms").numbers["low"].min() == 0
    panels = results.plot("measures").numbers
    for name in ("part", "count", "balance"):
        for drawn in (
            panels[panels["measure"] == name],
            results.plot("series", measure=name).numbers,
        ):
            assert drawn["low"].min() < -1 and drawn["high"].max() > 1


@pytest.mark.parametrize("values", [[0, 0, 0, 0, 0.5, 7], [0.1, 0.9, 1, 1, 1, 1]])
def test_the_values_of_a_function_are_not_taken_for_its_bounds(sweep, values):
    row = alife.compare(sweep, lambda run: values[run.runs["replicate"][0]]).iloc[0]
    assert row["mean_low"] < min(values) or row["mean_high"] > max(values)


@pytest.mark.parametrize(("n_samples", "n_points"), [(14, [14, 2]), (8, [8])])
def test_a_response_promises_a_line_only_if_it_draws_one(sample, n_samples, n_points):
    figure = alife.load(sample.folder, sample.runs["run"][:n_samples]).plot("response")
    assert [len(line.get_xdata()) for line in figure.axes[0].lines] == n_points
    assert ("Line:" in title_of(figure)) == (len(n_points) == 2)


def test_a_sensitivity_says_when_most_times_were_cut_short(sample):
    def title(least):
        return title_of(sample.plot("sensitivity", measure=f"time_to:organisms>={least}"))

    peaks = sample.bands.groupby(["run", "step"])["organisms"].sum().groupby("run").max()
    high, low = np.sort(peaks)[[-3, 3]]
    assert f"censored in {(peaks < high).sum()} of 14 runs" in title(high)
    assert "Most times were cut short" in title(high) and "Most times" not in title(low)
    with pytest.raises(alife.InputError, match="cut short by the run's end, at 4 steps"):
        sample.plot("sensitivity", measure="time_to_extinction")


def test_a_comparison_shows_each_sample_s_settings(sample):
    (sheet,) = put_in_words(alife.compare(sample)).sheets
    assert sheet.headings[:3] == ["variant", "food", "founders"]
    shown = np.array([row[1:3] for row in sheet.rows], float)
    np.testing.assert_allclose(shown, sample.runs[[FOOD, "start.founders"]], rtol=1e-3)
    of_learners = put_in_words(alife.compare(sample, "share")).sheets[-1]
    assert of_learners.rows == [row[:3] for row in sheet.rows]
    label = sample.plot("comparison").axes[0].get_yticklabels()[0].get_text()
    assert label == "{}: food={}, founders={}".format(*sheet.rows[0])


def test_a_setting_has_four_digits():
    given = [0.000123456, 1.23456, 123456.7, 12, 12.0, np.nan]
    assert list(map(as_setting, given)) == ["0.0001235", "1.235", "123457", "12", "12", ""]


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("tree", {}),
        ("muller", {}),
        ("modes", {}),
        ("learning", {}),
        ("genes", {}),
        ("ladders", {}),
        ("series", {"measure": "births"}),
        ("bands", {"measure": "extinct"}),
    ],
)
def test_what_needs_every_step_refuses_a_part(sweep, kind, options):
    with pytest.raises(alife.InputError, match="without `steps`"):
        alife.load(sweep, steps=[8, 22]).plot(kind, **options)


def test_what_does_not_need_them_draws_the_part(sweep):
    assert set(alife.load(sweep, steps=[8, 22]).plot("diversity").numbers["step"]) == {8, 22}
    with pytest.raises(alife.InputError, match="nothing was logged in the chosen steps"):
        alife.load(sweep, steps=9).plot("bands")


def test_a_function_gets_no_field_from_outside_its_window(sweep):
    def live_cells(run):
        return run.field().cells.sum()

    results = alife.load(sweep)
    assert results.measure(live_cells, steps="20:")["value"][0] == results.field().cells.sum()
    with pytest.raises(alife.InputError, match="only its field at step 22"):
        results.measure(live_cells, steps=":20")


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("learners", {"per_area": True}),
        ("series", {"per_area": True, "measure": "energy"}),
        ("bands", {"baseline": "9"}),
        ("latitudes", {"confidence": 0.9}),
        ("levels", {"confidence": 0.9}),
    ],
)
def test_an_option_with_no_effect_is_refused(sweep, kind, options):
    flag = next(iter(options)).replace("_", "-")
    with pytest.raises(alife.InputError, match=f"--{flag} has no effect"):
        alife.load(sweep).plot(kind, **options)


def test_options_are_checked_before_a_figure_is_written(sweep, workdir):
    command(f"plot {sweep} map --per-area --out figure.png", code=2)
    assert not (workdir / "figure.png").exists()
    command(f"plot {sweep} levels --overlay --confidence 0.9 --out levels.png")
    command(f"plot {sweep} comparison --per-area --baseline 0 --confidence 0.9 --out figure.png")
    assert (workdir / "figure.png").exists()
