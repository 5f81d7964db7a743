"""A target's CSV file reads the same however it was saved, or gets a message."""

import pytest
from folders import run_here

import alife
from alife.scenario.design.targets import Target, as_target, read_rows
from alife.searches.measuring import of_targets

CLEAN = "measure,band,value\norganisms,north polar,1.5\ndensity,,1200\n"
ROWS = [Target("organisms", 1.5, {"band": "north polar"}), Target("density", 1200, {})]


def read(folder, content):
    path = folder / "target.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return [*map(as_target, read_rows(path))]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", " , ").replace("measure", "Measure"),
        CLEAN.replace("\n", ",,\n") + ",,,,\n\n",
        CLEAN.replace("north polar", '"north polar"').replace("1200", "1.2E+03"),
        CLEAN.replace("1200", '"1,200.00"').replace("north polar", "north\N{NBSP}polar"),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200,00"),
        CLEAN.replace("value", "value,source").replace("1.5", "1.5,our survey"),
        "My target,,\n,,\n" + CLEAN,
        ",measure,band,value\n0,organisms,north polar,1.5\n1,density,,1200.0\n",
    ],
)
def test_a_target_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == ROWS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "must name the columns"),
        (b"PK\x03\x04....", "save it as CSV"),
        (CLEAN.replace("band", "bnad"), 'csv:2: there is no column "bnad". Did you mean "band"'),
        (CLEAN.replace("band", "value"), 'two columns are named "value"'),
        (CLEAN.replace("1.5", "1,5"), "csv:2: .*decimal comma"),
        (CLEAN.replace("1200", ""), "csv:3: this row has no `value`"),
        (CLEAN.replace("1200", "#DIV/0!"), "csv:3: "),
        ("measure;value\norganisms;1.200\n", "csv:2: .*between thousands"),
        ("measure,value,latitude\norganisms,1,95\n", "from -90 to 90"),
        ("measure,value,latitude\nenergy,1,5\n", "by latitude the logs have only"),
    ],
)
def test_an_unclear_target_gets_its_line_and_its_cause(tmp_path, content, message):
    with pytest.raises(alife.InputError, match=message):
        read(tmp_path, content)


def test_a_latitude_is_measured_in_its_bin_over_the_second_half(tmp_path):
    world = {"steps": 40, "world": {"width": 41, "height": 20}, "start": {"founders": 30}}
    results = run_here(tmp_path, world | {"log": {"latitude_bins": 2}})
    north = results.latitudes.query("latitude > 0 and step > 20")
    targets = [Target("organisms", 0, {}, 80), Target("organisms", 0, {}, -1), ROWS[1]]
    (found,) = of_targets(tmp_path, [*results.runs["run"]], targets)
    assert found[0] == pytest.approx(north["organisms"].mean())
    assert found[0] + found[1] == pytest.approx(results.measure("organisms")["value"].item())
    assert found[2] == results.measure("density")["value"].item()


def test_a_latitude_midway_between_two_bins_takes_the_mean_of_both(tmp_path):
    bare = {"steps": 0, "organisms": False, "start": {"density": 0.4}, "log": {"latitude_bins": 2}}
    results = run_here(tmp_path, bare | {"world": {"width": 41, "height": 20}})
    targets = [Target("wild_cells", 0, {}, latitude) for latitude in (1, 0, -1)]
    ((north, middle, south),) = of_targets(tmp_path, [*results.runs["run"]], targets)
    assert north != south and middle == (north + south) / 2


def test_each_run_is_measured_in_its_own_nearest_bin(tmp_path):
    bare = {"steps": 0, "organisms": False, "start": {"density": 1}, "world": {"width": 21}}
    results = run_here(tmp_path, bare | {"sweep": {"world.height": [37, 44]}})
    found = of_targets(tmp_path, [*results.runs["run"]], [Target("wild_cells", 0, {}, 50)])
    assert found.ravel().tolist() == [21, 42]
