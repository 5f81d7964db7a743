"""A band is one stretch of rows in the logs, the field and the figures, wherever its climate is."""

import shutil
from pathlib import Path

import numpy as np
from folders import run_here, tiny

import alife

SEASONS = {"seasons": {"period": 24, "tilt": 27}, "events": [], "steps": 30, "log.every": 3}


def test_the_field_and_the_gallery_have_the_bands_of_the_logs(workdir):
    results = run_here("out", tiny(SEASONS | {"start.founders": 30}))
    field, last = results.field(), results.bands.query("step == 30").set_index("band")
    assert (np.bincount(field.band_of_row) * 41).tolist() == last["area"].tolist()
    assert field.climate_of_row.tolist() == [*field.band_of_row[3:], 4, 4, 4]
    shown = results.plot("forms").numbers.groupby("band", observed=True)["at_this_level"].sum()
    assert shown["equator"] == last["organisms"]["equator"] > 0


def test_a_field_of_format_2_gets_its_bands_back(workdir):
    results = alife.load(
        shutil.copytree(Path(__file__).parents[1] / "fixtures/format-2/run", "old")
    )
    field = results.field()
    assert np.bincount(field.band_of_row).tolist() == [2, 6, 4, 6, 2]
    assert not np.array_equal(field.band_of_row, field.climate_of_row)


def test_the_light_strip_is_the_mean_over_a_band_s_rows_whatever_the_bins(workdir):
    events = [
        {"at": 4, "over": 15, "set": {"seasons.period": 9, "climate.1.light": 1}},
        {"at": 2, "every": 10, "over": 5, "set": {"climate.1.share": 0.2, "climate.2.share": 0.3}},
    ]
    scenario = tiny(SEASONS | {"events": events, "log.latitude_bins": 3})
    by_row = run_here("rows", alife.load_scenario(scenario, {"log.latitude_bins": 20})).climate
    expected = by_row[by_row["latitude"].abs() < 18].groupby("step")["light"].mean()
    run_here("trunk", alife.load_scenario(scenario, {"steps": 6}))
    branch = {"start": {"from": "trunk"}, "steps": 30}
    for results, first in ((run_here("bins", scenario), 0), (run_here("branch", branch), 6)):
        strip = results.plot("bands", band="equator").axes[0].child_axes[0]
        np.testing.assert_allclose(strip.lines[0].get_ydata(), expected.loc[first:])
