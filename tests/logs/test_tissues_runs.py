"""The tables of tissues and species, and that no way of making a run changes them."""

import shutil
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from folders import OF_SPECIES, assert_same_tables, run_here
from worlds import small_tissues

import alife
from alife.store.files import DamageError

pytestmark = pytest.mark.usefixtures("workdir")

COMPARED = ("runs", "bands", "lives", *OF_SPECIES)
CHECKPOINT = "state/tiny-r0/checkpoint.npz"
STRANGERS = {"n": 2, "level": 8, "genome": "with 0-3 -> mouth; any cell -> muscle"}
STUDY = {
    "organisms.learners": "greedy",
    "events": [
        {"at": 6, "over": 20, "set": {"organisms.tissues.leaf_light": 1}},
        {"at": 13, "place": STRANGERS},
    ],
}


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("whole"), small_tissues(STUDY))


def as_text(rows):
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object)).reset_index(drop=True)


def test_meals_add_up_to_the_books(whole):
    books = whole.bands.groupby("step")[["in_light", "in_grazed", "in_bites"]].sum()
    meals = whole.meals.pivot_table("energy", "step", "diet", "sum", observed=False)
    np.testing.assert_allclose(meals.reindex(books.index).fillna(0), books, rtol=1e-9)
    assert books.sum().min() > 20 and books.index[-1] == 45
    assert whole.meals["prey"].notna().equals(whole.meals["diet"] == "biting")


@pytest.mark.parametrize(
    ("table", "column"),
    [("roles", "body_cells"), ("species", "organisms"), ("species", "body_cells")],
)
def test_roles_and_species_add_up_to_the_bands(whole, table, column):
    by = ["step", "band"] if (table, column) != ("species", "body_cells") else "step"
    sums = (whole[each].groupby(by, observed=False)[column].sum() for each in (table, "bands"))
    assert next(sums).tolist() == next(sums).tolist()


def test_every_name_has_one_type_whose_parent_came_first(whole):
    types = as_text(whole.types).set_index("species")
    named = [whole[table]["species"] for table in ("species", "meals", "lives")]
    assert types.index.is_unique and len(types) > 10
    assert {*pd.concat([*named, whole.meals["prey"]]).dropna()} <= {*types.index}
    children = types.dropna(subset="parent")
    assert all(children["counted"].to_numpy() >= types["counted"][children["parent"]].to_numpy())
    assert all(children["counted"] - children["founded"] >= 3)
    assert types["body"].str.fullmatch(r"[oLMUS.\n]{3,}").all()
    (born,) = set(whole.lives.query("origin == 'placed'")["born"])
    assert types["counted"][types["parent"].isna()].max() == born == 14  # the strangers


def test_lives_has_the_genome_of_each(whole):
    world, genomes = alife.World(small_tissues(STUDY)), {}
    for _ in range(46):
        genomes |= dict(world.agents.get(["unique_id", "genome"]))
        world.step()
    lives = whole.lives.set_index("id")["genome"]
    assert lives.to_dict() == {id_: genomes.get(id_, lives[id_]) for id_ in lives.index}
    assert len(genomes.keys() & set(lives.index)) > 0.9 * len(lives)


@pytest.mark.parametrize("cut", [0, 13, 14, 20, 22])
def test_stopping_or_branching_gives_the_uncut_run(whole, cut):
    run_here("cut", small_tissues(STUDY | {"steps": cut}))
    branch = run_here("branch", {"name": "tiny", "start": {"from": "cut"}, "steps": 45})
    assert_same_tables(run_here("cut", small_tissues(STUDY)).folder, whole.folder, COMPARED)
    assert Path("cut", CHECKPOINT).read_bytes() == (whole.folder / CHECKPOINT).read_bytes()

    later = f"step > {cut + -cut % 4}"  # a branch's first row counts only from where it left
    for table, rows in [
        *((table, later) for table in ("species", "roles", "meals")),
        ("types", f"counted > {cut}"),
        ("lives", f"died > {cut}"),
    ]:
        frames = (as_text(each[table].query(rows)) for each in (branch, whole))
        pd.testing.assert_frame_equal(*frames, check_exact=True, obj=table)
    assert {*branch.species["species"], *branch.meals["species"]} <= {*branch.types["species"]}
    assert branch.meals["energy"].sum() == pytest.approx(
        branch.bands[["in_light", "in_grazed", "in_bites"]].sum().sum()
    )


@pytest.mark.parametrize("table", OF_SPECIES)
def test_a_lost_part_is_named_and_mended(whole, table):
    out = shutil.copytree(whole.folder, Path("out"))
    max((out / table).iterdir()).unlink()
    with pytest.raises(DamageError, match=f"table {table}"):
        alife.load(out)[table]
    assert_same_tables(run_here(out, out).folder, whole.folder, COMPARED)


def test_a_run_that_has_lost_its_status_is_mended(whole):
    out = shutil.copytree(whole.folder, Path("out"))
    for lost in (out / "runs/tiny-r0.parquet", min((out / "meals").iterdir())):
        lost.unlink()
    assert_same_tables(run_here(out, out).folder, whole.folder, COMPARED)


def test_a_sweep_can_have_worlds_with_tissues_and_without():
    sweep = {"organisms.tissues": [True, False]}
    results = run_here("out", small_tissues({"steps": 8, "sweep": sweep}))
    assert [results[table]["run"].nunique() for table in OF_SPECIES] == [2, 2, 1, 1]
    assert results.lives.groupby("run", observed=True)["genome"].count().min() == 0


def test_a_world_that_dies_out_ends_its_run():
    keys = {"organisms.arising": False, "events": [{"at": 5, "kill": {"share": 1}}], "steps": 25}
    results = run_here("out", small_tissues(keys))
    assert results.runs[["status", "organisms"]].to_numpy().tolist() == [["finished", 0]]
    assert (results.species["step"].max(), results.meals["step"].max()) == (4, 8)


@pytest.mark.slow
def test_workers_change_nothing():
    scenario = small_tissues(STUDY | {"replicates": 2})
    out = alife.run(scenario, out="out", workers=2, progress=False)
    assert_same_tables(out, run_here("here", scenario).folder, COMPARED)


def test_a_run_that_logs_no_lives_has_all_the_rest(whole):
    keys = STUDY | {"log.lives": False}
    run_here("light", small_tissues(keys | {"steps": 10}))
    light = run_here("light", small_tissues(keys))
    assert_same_tables("light", whole.folder, ["bands", *OF_SPECIES])
    assert light.lives.empty and not Path("light/lives").exists()
    for kind in ("muller", "guide"):
        light.plot(kind)
    for needing in (light.modes, *(partial(light.plot, k) for k in ("tree", "modes", "forms"))):
        with pytest.raises(alife.InputError, match=r"log\.lives"):
            needing()
