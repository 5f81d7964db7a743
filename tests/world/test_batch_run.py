import inspect
from pathlib import Path

import mesa
import numpy as np
import pandas as pd
import pytest
from mesa_models import Counted, count, tiny

import alife

pytestmark = [
    pytest.mark.skipif(not hasattr(mesa, "batch_run"), reason="needs Mesa 3"),
    pytest.mark.filterwarnings("error::UserWarning", "ignore:The `iterations` keyword"),
]
needs_rng = pytest.mark.skipif(
    "rng" not in inspect.signature(getattr(mesa, "batch_run", len)).parameters,
    reason="needs Mesa 3.4",
)


def batch(model, parameters, **options):
    rows = mesa.batch_run(model, parameters, max_steps=12, display_progress=False, **options)
    return pd.DataFrame(rows).sort_values(["RunId", "Step"])


def totals(seed, steps=12):
    world = alife.World(tiny(), seed)
    world.run(int(steps))  # from 3.4 on, Mesa's steps are times
    energy, size = (world.agents.agg(name, sum) for name in ("energy", "size"))
    return [seed, len(world.agents), pytest.approx(energy), size, world.cells.sum()]


def reported(rows):
    return rows[["seed", "organisms", "energy", "body_cells", "live_cells"]].to_numpy().tolist()


@pytest.mark.parametrize("number_processes", [1, 2])
def test_iterations_are_the_scenarios_replicates(number_processes):
    parameters = {"scenario": [tiny({"seed": 7})]}
    rows = batch(alife.World, parameters, iterations=3, number_processes=number_processes)
    assert reported(rows) == [totals(seed) for seed in (7, 8, 9)]
    assert rows["energy"].nunique() == 3


def test_each_row_is_of_its_step():
    rows = batch(alife.World, {"scenario": [tiny()], "rng": [4]}, data_collection_period=4)
    assert rows["Step"].tolist() == [0, 4, 8, 12]
    assert reported(rows) == [totals(4, steps) for steps in rows["Step"]]


@needs_rng
@pytest.mark.parametrize("number_processes", [1, 2])
def test_a_list_of_seeds(number_processes):
    rows = batch(alife.World, {"scenario": [tiny()]}, rng=[5, 2], number_processes=number_processes)
    assert reported(rows) == [totals(5), totals(2)]


@needs_rng
def test_a_seed_that_goes_into_the_scenario_is_kept():
    class Seeded(alife.World):
        def __init__(self, seed=None):
            super().__init__(tiny({"seed": seed}))

    assert reported(batch(Seeded, {}, rng=[2, 1])) == [totals(2), totals(1)]


def test_a_subclasss_collector_is_its_own():
    made = []

    class Kept(Counted):
        def __init__(self, rng=None):
            super().__init__()
            made.append(self)

    rows = batch(Kept, {}, iterations=3)
    assert "organisms" not in rows
    assert len({world.cells.tobytes() for world in made}) == 3
    for world in made:
        assert world.datacollector.model_vars["step"] == list(range(1, world.steps + 1))


class Stubborn(alife.World):
    def __init__(self, rng=None):
        super().__init__(tiny(), rng=3)


class Deaf(alife.World):
    def __init__(self, rng=None):
        super().__init__(tiny())


class Wrapper(mesa.Model):
    def __init__(self, rng=None):
        super().__init__()
        self.world = alife.World(tiny())
        self.datacollector = mesa.DataCollector(
            {"seed": lambda model: model.world._simulation.seed}
        )

    def step(self):
        self.world.step()
        self.datacollector.collect(self)


class Habitual(alife.World):
    def __init__(self, rng=11):
        super().__init__(tiny(), rng=np.random.default_rng(rng or 11))


class Lucky(alife.World):
    def __init__(self, rng=None):
        super().__init__(tiny(), rng=np.random.default_rng(rng))


class Numbered(alife.World):
    def __init__(self, rng=None, seed=None):
        super().__init__(tiny())


@pytest.mark.parametrize("number_processes", [1, 2])
@pytest.mark.parametrize(
    ("model", "options"),
    [
        (Stubborn, {"iterations": 2}),
        (Habitual, {"iterations": 2}),
        pytest.param(Deaf, {"rng": [5, 6]}, marks=needs_rng),
        pytest.param(Stubborn, {"rng": [5, 6]}, marks=needs_rng),
    ],
)
def test_iterations_with_one_seed_are_refused(model, options, number_processes, monkeypatch):
    # A worker that is spawned must be able to import this module, or Mesa waits for ever.
    monkeypatch.syspath_prepend(Path(__file__).parents[2])
    with pytest.raises(alife.InputError, match=r"one run as several.*rng=None"):
        batch(model, {}, number_processes=number_processes, **options)


@pytest.mark.parametrize(
    ("model", "parameters", "options"),
    [
        (alife.World, {"scenario": [tiny()], "rng": [3]}, {"iterations": 2}),
        (alife.World, {"scenario": [tiny()], "rng": [3, 4, 3]}, {}),
        (alife.World, {"scenario": [tiny({"seed": 4}), tiny({"seed": 5})]}, {"iterations": 2}),
        (Numbered, {"rng": [5, 6]}, {}),
    ],
)
def test_other_ways_to_repeat_a_seed_are_refused(model, parameters, options):
    with pytest.raises(alife.InputError, match="one run as several"):
        batch(model, parameters, **options)


def test_different_settings_may_share_a_seed_and_so_may_two_batches():
    scenarios = [tiny({"organisms.mutation": each}) for each in (0.1, 0.2)]
    for _ in range(2):
        rows = batch(alife.World, {"scenario": scenarios}, iterations=2)
        assert rows["seed"].tolist() == [tiny().seed + k for k in (0, 0, 1, 1)]


def test_a_model_may_draw_its_own_seeds():
    assert batch(Lucky, {}, iterations=3)["seed"].nunique() == 3


def test_a_world_within_another_model_is_a_replicate_too():
    rows = batch(Wrapper, {}, iterations=2)
    assert rows["seed"].tolist() == [tiny().seed, tiny().seed + 1]


@needs_rng
def test_seeds_that_mesa_would_overwrite_are_refused():
    with pytest.raises(alife.InputError, match='overwrites the parameter "seed"'):
        batch(alife.World, {"scenario": [tiny()], "seed": [1, 2]})


class Collecting(alife.World):
    def __init__(self, scenario, rng=None):
        super().__init__(scenario, rng)
        self.datacollector = mesa.DataCollector({"at": "steps", "organisms": count})
        self.datacollector.collect(self)

    def step(self):
        super().step()
        self.datacollector.collect(self)


def branch_at(step, folder):
    trunk = alife.World(tiny())
    trunk.run(step)
    trunk.save(folder / "trunk.npz")
    return alife.load_scenario({"start": {"from": folder / "trunk.npz"}, "steps": 30})


@pytest.mark.parametrize("first_step", [1, 7])
@pytest.mark.parametrize("model", [alife.World, Collecting])
def test_each_row_of_a_branch_is_of_its_step(tmp_path, model, first_step):
    branch = branch_at(first_step, tmp_path)
    rows = batch(model, {"scenario": [branch]}, iterations=2, data_collection_period=1).dropna()
    for iteration, own in rows.groupby("iteration"):
        assert own["Step"].tolist() == list(range(first_step, 13))
        world = alife.World(branch, branch.seed + iteration)
        for row in own.to_dict("records"):
            assert row["organisms"] == len(world.agents)
            assert row.get("at", world.steps) == world.steps
            assert row.get("live_cells", world.cells.sum()) == world.cells.sum()
            world.step()


def test_a_batch_that_ends_before_its_branch_begins_is_refused(tmp_path):
    with pytest.raises(alife.InputError, match=r"starts at step 14.*max_steps=12"):
        batch(alife.World, {"scenario": [branch_at(14, tmp_path)]})


def test_outside_a_batch_nothing_is_collected_until_it_is_asked_for():
    world = alife.World(tiny({"seed": 7}))
    world.run(10)
    collector = world.datacollector
    world.run(2)
    assert reported(collector.get_model_vars_dataframe()) == [totals(7, n) for n in (10, 11, 12)]


def test_outside_a_batch_a_subclass_has_only_the_collector_that_it_makes():
    assert not hasattr(Deaf(), "datacollector")
