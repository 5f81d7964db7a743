"""Mechanisms keep a run a pure function of its scenario, wherever it is run."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny
from puppets import Vandal
from visiting import Tab
from worlds import small

import alife
from alife.logs.tables import LOG_TABLES

DICE = """
    memory = {"roll": State(spread=1)}
    shared = {"coin": State(spread=1)}
    genes = {"luck": Setting(1, 0.1, 10)}
    def apply(self, now):
        now.memory["roll"] += now.random()
        now.shared["coin"] += now.world_random()
    def measure(self, now):
        rolls = {"roll": now.memory["roll"], "again": now.random(), "luck": now.gene("luck")}
        return rolls | {"coin": now.shared["coin"]}
"""


def test_one_that_does_not_act_changes_no_number(own):
    busy = {"organisms.learners": "ladder", "organisms.mutation": 0.4, "steps": 60}
    plain = run_here("plain", tiny(busy | {"mechanisms": []}))
    watched = run_here("watched", tiny(busy | {"mechanisms": own(DICE)}))
    assert len(watched.measures) > 0 == len(plain.measures)
    for table in LOG_TABLES.keys() - {"measures", "genes"}:
        pd.testing.assert_frame_equal(plain[table], watched[table][plain[table].columns])
    others = watched.genes[~watched.genes["gene"].str.endswith("luck")].reset_index(drop=True)
    pd.testing.assert_frame_equal(plain.genes.astype({"gene": str}), others.astype({"gene": str}))


def test_a_measure_of_the_whole_world_can_be_asked_for_and_drawn(own):
    results = run_here("out", tiny({"mechanisms": own(DICE), "sweep": {"world.noise": [0, 1]}}))
    last = results.measures.query("name == 'coin' and step == 25")
    assert results.measure("coin", steps=25)["value"].tolist() == last["value"].tolist()
    for variant in (None, "world.noise=1"):
        assert "coin" in set(results.plot("measures", variant=variant).numbers["measure"])


def test_adding_one_shifts_no_draw_of_another(own):
    mine, other = own(DICE), own(DICE, "Other")
    worlds = [small({"mechanisms": names}) for names in ([mine], [other, mine], [mine, mine])]
    for world in worlds:
        world.run(60)
    alone, second, first = (world._simulation.measures() for world in worlds)
    assert len(set(alone["luck"])) > 1
    for name, values in alone.items():
        assert np.array_equal(second[f"Mine.{name}"], values)
        assert np.array_equal(first[f"Mine.{name}"], values)
        assert not np.array_equal(second[f"Other.{name}"], values)
        assert not np.array_equal(first[f"Mine#2.{name}"], values)


def test_how_often_it_measures_changes_nothing(own):
    often, seldom = (
        run_here(f"every{n}", tiny({"mechanisms": own(DICE), "log.every": n})).measures
        for n in (1, 25)
    )
    last = [each[each["step"] == 25].reset_index(drop=True) for each in (often, seldom)]
    pd.testing.assert_frame_equal(*last)


def test_the_table_has_means_by_band_and_whole_world_numbers(own):
    name = own("""
        def measure(self, now):
            return {"energy": now.energy, "n": len(now), "early": 1 if now.step < 10 else None}
    """)
    events = [{"at": 8, "before_log": True, "kill": {"band": "equator"}}]
    results = run_here("out", tiny({"mechanisms": name, "events": events}))
    measures, bands = results.measures, results.bands
    assert list(measures)[-4:] == ["step", "band", "name", "value"]
    of = dict(list(measures.groupby("name", observed=True)))
    assert of["energy"]["band"].tolist() == bands["band"].tolist()
    assert of["energy"]["value"].isna().any()  # a band with nobody in it
    np.testing.assert_allclose(of["energy"]["value"], bands["energy"] / bands["organisms"])
    assert of["n"]["band"].isna().all()
    assert of["n"]["value"].tolist() == bands.groupby("step")["organisms"].sum().tolist()
    assert of["early"].dropna(subset="value")["step"].tolist() == [0, 4, 8]


def test_its_flows_and_deaths_are_in_the_logs(workdir):
    results = run_here("out", tiny({"mechanisms": Vandal, "steps": 60}))
    totals = results.bands.groupby("step").sum(numeric_only=True)
    net = totals.filter(regex="^in_").sum(axis=1) - totals.filter(regex="^out_").sum(axis=1)
    np.testing.assert_allclose(net.cumsum(), totals["energy"], atol=1e-8)
    assert totals["in_fed"].sum() > 0 and totals["out_charged"].sum() > 0
    assert totals["deaths_killed"].sum() == (results.lives["cause"] == "killed").sum() > 0


@pytest.mark.parametrize("organisms", [{}, False])
def test_it_goes_through_a_checkpoint(own, organisms):
    world = small({"mechanisms": [own(DICE), "plague", Vandal], "organisms": organisms})
    world.run(20)
    world.save("world.npz")
    loaded = alife.World.load("world.npz")
    world.run(20)
    loaded.run(20)
    assert np.array_equal(loaded.cells, world.cells)
    np.testing.assert_equal(loaded._simulation.measures(), world._simulation.measures())


@pytest.mark.parametrize(
    "edit", [("State(spread=1)}\n    shared", "State(2)}\n    shared"), ("luck", "l")]
)
def test_a_checkpoint_says_when_the_code_has_changed(own, edit):
    small({"mechanisms": own(DICE)}).save("world.npz")
    own(DICE.replace(*edit))
    with pytest.raises(alife.InputError, match='arrays that the mechanism "Mine" declares'):
        alife.World.load("world.npz", trust=True)


@pytest.mark.parametrize("key", ["Mine", "mine", "0"])
@pytest.mark.parametrize("listed", [True, False])
def test_a_setting_can_be_set_and_swept(own, key, listed):
    name = own("""
        settings = {"R0": Setting(1, 0, 9), "other": Setting(1, 0, 9)}
        def measure(self, now): return {"both": 10 * now.setting("R0") + now.setting("other")}
    """)
    sweep = {f"mechanisms.{key}.settings.R0": [2, 3]}
    document = tiny({"steps": 1}).model_dump() | {"mechanisms": [name] if listed else name}
    scenario = alife.load_scenario(
        document, {f"mechanisms.{key}.settings.other": 5, "sweep": sweep}
    )
    measures = run_here("out", scenario).measures.query("step == 1")
    assert measures["value"].tolist() == [25, 35]
    assert measures[f"mechanisms.{key.lower()}.settings.r0"].tolist() == [2, 3]


def test_the_list_itself_can_be_swept_and_plotted(workdir):
    results = run_here("out", tiny({"sweep": {"mechanisms": [[], ["plague"], ["plague"] * 2]}}))
    assert results.runs["mechanisms"].tolist() == ["none", "plague", "plague + plague#2"]
    (sick, *_) = results.plot("measures").axes
    (line,) = sick.lines
    rows = results.measures.query("name == 'sick'").merge(results.bands, on=["run", "step", "band"])
    totals = rows.assign(ill=rows["value"] * rows["organisms"]).groupby("step")[
        ["ill", "organisms"]
    ]
    np.testing.assert_allclose(line.get_ydata(), totals.sum().eval("ill / organisms"))


def test_the_viewer_and_a_film_run_it(own, capsys):
    name = own("def apply(self, now): now.kill(now.random() < 0.05)")
    folder = run_here("out", tiny({"mechanisms": name})).folder
    world = alife.World(tiny({"mechanisms": name}))
    world.run(35)
    Path("mine.py").unlink()
    tab = Tab(folder)
    tab.step(10)
    assert np.array_equal(tab.world.per_cell("id", -1), world.owners)
    command("export out film --out film.gif")
    assert "warning" not in capsys.readouterr().err  # as it would if the replay strayed


def test_one_from_a_notebook_runs_in_a_batch(workdir):
    script = """
import alife
class Count(alife.Mechanism):
    def measure(self, now): return {"step": now.step}
scenario = {"steps": 10, "replicates": 2, "organisms": False, "mechanisms": [Count]}
print(alife.load(alife.run(scenario, workers=2)).measures["value"].tolist())
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.strip() == "[0.0, 10.0, 0.0, 10.0]"
