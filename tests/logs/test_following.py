"""`tracks` and `crossings`, against a recount from `organisms` logged at every step."""

import copy
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny
from scipy import stats
from twins import watching as twin
from worlds import small_tissues

import alife
from alife.jit.schedule import Schedule
from alife.logs import borders, following
from alife.logs.recorder import Recorder
from alife.world import start

pytestmark = pytest.mark.usefixtures("no_fsync")

N = 5
LOG = {"log": {"every": 1, "organisms": True, "follow": N}}
QUIET = LOG | {"steps": 30, "mechanisms": [], "events": [], "checkpoint.every": 100}
ISLE = {"name": "isle", "circle": {"latitude": 20, "longitude": 30, "radius": 50}, "light": 6}
EVENTS = [
    {"at": 3, "every": 7, "kill": {"share": 0.4}, "place": {"n": 6, "level": 2}},
    {"at": 5, "over": 15, "set": {"climate.equator.share": 0.4, "climate.1.share": 0.1}},
    {"at": 12, "place": {"n": 3, "learner": "random"}, "kill": {"share": 0.3}, "before_log": True},
    {"at": 20, "erase": [[row, 0, 40] for row in (4, 8, 12)]},
]
EXTINCTION = [{"at": 9, "kill": {"share": 1}}, {"at": 20, "place": {"n": 2, "level": 2}}]
WORLDS = {
    "events": lambda: tiny(QUIET | {"events": EVENTS}),
    "seasons on a torus": lambda: tiny(
        QUIET | {"seasons": {"period": 20, "tilt": 30}, "world.topology": "torus"}
    ),
    "tissues on a map": lambda: small_tissues(QUIET | {"geography.regions": [ISLE]}),
    "a mechanism": lambda: tiny(QUIET | {"mechanisms": ["plague"], "organisms.lifespan": 9}),
    "dying out": lambda: tiny(QUIET | {"organisms.arising": False, "events": EXTINCTION}),
}


QUICK = ("events", "tissues on a map")


@pytest.fixture(
    scope="module",
    params=[pytest.param(name, marks=[pytest.mark.slow] * (name not in QUICK)) for name in WORLDS],
)
def daily(request, tmp_path_factory):
    scenario = WORLDS[request.param]()
    return scenario, run_here(tmp_path_factory.mktemp("daily"), scenario)


def bands_by_step(results):
    found = {step: {} for step in results.bands["step"]}
    for step, organism, band in results.organisms[["step", "id", "band"]].to_numpy():
        found[step][organism] = band
    return found


def assert_tracks_are_recounted(results, everyone):
    followed, wanted = [], []
    for step, living in bands_by_step(everyone).items():
        followed = twin.follow(followed, living, N, results.runs["seed"].item(), step)
        assert len(followed) == min(N, len(living))
        wanted += [(step, each) for each in followed]
    expected = everyone.organisms.set_index(["step", "id"]).loc[wanted]
    found = results.tracks.set_index(["step", "id"])
    pd.testing.assert_frame_equal(
        *(each.astype({"species": object}) for each in (found, expected)), check_exact=True
    )
    assert results.tracks["id"].nunique() > N


def assert_crossings_are_recounted(results, everyone):
    bands, logged, expected = bands_by_step(everyone), results.bands["step"].unique(), Counter()
    for step in list(bands)[1:]:
        for pair, n in twin.count_crossings(bands[step - 1], bands[step]).items():
            expected[logged[logged.searchsorted(step)], *pair] += n
    found = results.crossings.set_index(["step", "from_band", "to_band"])["organisms"]
    assert found.index.is_unique and found.to_dict() == expected and expected


def test_both_tables_equal_a_recount(daily):
    assert_tracks_are_recounted(daily[1], daily[1])
    assert_crossings_are_recounted(daily[1], daily[1])


def test_so_they_do_with_fewer_logs_little_room_and_a_stop(daily, workdir, monkeypatch):
    """The run first ends between two logged steps, and is then extended."""
    monkeypatch.setattr(following, "ROWS_AT_ONCE", 2 * N)
    monkeypatch.setattr(borders, "ROWS_AT_ONCE", 0)
    sparse = alife.load_scenario(daily[0], {"log": {"every": 7, "organisms": False}})
    run_here("out", alife.load_scenario(sparse, {"steps": 24}))
    results = run_here("out", sparse)
    assert_tracks_are_recounted(results, daily[1])
    assert_crossings_are_recounted(results, daily[1])


def test_watching_changes_nothing_else(daily, workdir):
    unwatched = alife.load_scenario(daily[0], {"log": {"follow": 0, "crossings": False}})
    plain = run_here("out", unwatched)
    for table in ("bands", "lives", "organisms"):
        pd.testing.assert_frame_equal(plain[table], daily[1][table], check_exact=True)
    assert plain.tracks.empty and plain.crossings.empty


def test_the_columns_agree_with_the_world_and_its_copy(daily):
    scenario, results = daily
    world = alife.World(scenario)
    world.run(14)
    world = copy.deepcopy(world)
    world.run(16)
    rows = results.organisms.query("step == 30")
    rows = rows.astype(object).where(rows.notna(), None)
    regions = world.agents.get("region") if scenario.geography else [None] * len(rows)
    assert rows["region"].tolist() == regions
    for name in ("band", "learner", "species", "energy"):
        assert rows[name].tolist() == world.agents.get(name)
    assert rows["latitude"].tolist() == [90 - 9 * (row + 0.5) for row in rows["row"]] != []


def test_latitude_and_longitude_are_those_of_a_map(workdir):
    keys = {"world": {"width": 121, "height": 60}, "steps": 0}
    keys |= {"start.founders": 300, "geography.regions": [ISLE]}
    rows = run_here("out", tiny(QUIET | keys)).organisms
    north, east = np.radians(rows["latitude"]), np.radians(rows["longitude"] - 30)
    centre = np.radians(20)
    cosine = np.sin(north) * np.sin(centre) + np.cos(north) * np.cos(centre) * np.cos(east)
    away = np.degrees(np.arccos(cosine))
    # A region goes by a body's first cell, which is a cell or so from its middle.
    assert set(rows["region"][away < 45]) == {"isle"}
    assert set(rows["region"][away > 55]) == {"elsewhere"}


def test_crossings_balance_each_band_s_numbers(workdir):
    results = run_here("out", tiny(QUIET | {"log.every": 4, "steps": 62}))
    bands = results.bands.set_index(["step", "band"])
    change = bands["births"] - bands["deaths"]
    for end, sign in (("to_band", 1), ("from_band", -1)):
        moved = results.crossings.groupby(["step", end], observed=True)["organisms"].sum()
        change += sign * moved.reindex(bands.index, fill_value=0)
    assert change.groupby("band", observed=True).cumsum().equals(bands["organisms"])


def test_a_branch_draws_afresh_and_counts_from_its_start(workdir):
    run_here("trunk", tiny(QUIET | {"steps": 9, "log.every": 4}))
    keys = {"start": {"from": "trunk"}, "steps": 30, "log.every": 1}
    branch = run_here("branch", keys)
    assert branch.tracks["step"].min() == 9
    assert_tracks_are_recounted(branch, branch)
    assert_crossings_are_recounted(branch, branch)


def test_every_living_organism_is_as_likely_to_be_drawn():
    """Ranks go by age, so this would show a liking for the old or the young."""
    world, drawn = start.begin(tiny(QUIET), 1), Counter()
    for seed in range(3000):
        follower, world.clock.seed = following.Follower(world), seed
        following.follow(follower)
        drawn.update(set(follower.ids.tolist()))
    assert drawn.total() == 3000 * N and len(drawn) == world.population.n == 12
    assert stats.chisquare(list(drawn.values())).pvalue > 0.01


def test_watching_stays_in_the_compiled_loop(monkeypatch):
    def count_returns(log):
        world, returns = start.begin(tiny(QUIET | {"log": {"organisms": False, **log}}), 1), []
        Recorder(world).begin()
        world.advance_to(30)
        with monkeypatch.context() as patch:
            patch.setattr(Schedule, "_serve", lambda *given: returns.append(1) or serve(*given))
            world.advance_to(130)
        return len(returns)

    serve = Schedule._serve
    assert count_returns(LOG["log"] | {"organisms": False}) < 10
    assert count_returns(LOG["log"]) >= 100


@pytest.mark.slow
def test_workers_and_threads_change_no_row(workdir, monkeypatch):
    scenario = tiny(QUIET | {"events": EVENTS, "replicates": 2, "checkpoint.every": 4})
    here = run_here("here", scenario)
    apart = alife.load(alife.run(scenario, out="apart", workers=2, progress=False))
    monkeypatch.setattr("alife.world.scheduling.count_threads", lambda world: 2)
    for other in (apart, run_here("threads", scenario)):
        for table in ("tracks", "crossings"):
            pd.testing.assert_frame_equal(other[table], here[table], check_exact=True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"organisms": False, "log.follow": 3}, "log.follow.*no effect"),
        ({"log.follow": 1001}, "log.follow.*1,?000"),
        ({"log.follow": -1}, "log.follow"),
        ({"log.follow": True}, "log.follow"),
    ],
)
def test_what_cannot_be_watched_is_refused(keys, message):
    with pytest.raises(alife.InputError, match=message):
        alife.load_scenario(keys)


@pytest.mark.parametrize(
    ("table", "key"), [("tracks", "follow=20"), ("crossings", "crossings=true")]
)
def test_export_says_how_to_get_a_table_that_an_old_folder_lacks(capsys, table, key):
    command(f"export {Path(__file__).parents[1] / 'fixtures/format-3/run'} {table}", code=2)
    assert f"--set log.{key}" in capsys.readouterr().err
