"""The measures and figures of species and tissues, against plain pandas. Dead runs count."""

import html
from itertools import combinations
from math import comb

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here
from matplotlib.colors import to_hex

import alife
from alife.figures import plotting
from alife.figures.drawing import bodies, canvas
from alife.figures.kinds import KINDS, OF_SPECIES
from alife.figures.species.food_web import trophic_levels
from alife.organisms import species as sorting
from alife.organisms.roles.table import USUAL_ROLES
from alife.results.evolution import modes
from alife.results.evolution.genealogy import Genealogy
from alife.results.evolution.species import RunSpecies
from alife.results.request import ask
from alife.results.statistics.rarefaction import chance_of_being_drawn
from alife.terms import DIETS

AT = ["run", "step"]
GENOME = "any cell with 3-6 own neighbours -> leaf; plain with 1 -> mouth; plain with 2 -> muscle"
WORLD = {
    "name": "pond",
    "steps": 90,
    "world": {"width": 41, "height": 20},
    "start": {"founders": 36, "founder_levels": [1, 2, 3, 4]},
    "organisms": {"learners": "greedy", "maturity": 2, "arising": False, "level_mutation": 0.2},
    "species": {"distance": 2, "lasting": 5, "members": 2},
    "log": {"every": 4},
}
TISSUES = {"organisms.tissues": {"genome": GENOME, "mutation": 0.5}}
PLACING = {"at": 33, "place": {"n": 3, "level": 7}}
VARIANTS = [
    {"name": "living", "events": [PLACING]} | TISSUES,
    {"name": "dying", "events": [{"at": 50, "kill": {"share": 1}}]} | TISSUES,
    {"name": "empty", "start.founders": 0} | TISSUES,
    {"name": "plain", "organisms.body_rule": True},
    {"name": "unsorted", "species": False},
]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    scenario = alife.load_scenario(WORLD, {"replicates": 2, "sweep": VARIANTS})
    return run_here(tmp_path_factory.mktemp("species"), scenario)


@pytest.fixture(scope="module")
def branch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("branch")
    run_here(folder / "trunk", alife.load_scenario(WORLD, TISSUES | {"steps": 120}))
    return run_here(folder / "out", {"start": {"from": str(folder / "trunk")}, "steps": 160})


@pytest.fixture(params=["sweep", "branch"])
def results(request):
    return request.getfixturevalue(request.param)


def rows_of(results, table, band=None, start=0):
    rows = results[table]
    rows = rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))
    rows = rows[rows["band"] == band] if band else rows
    return rows[rows["step"] >= start] if "step" in rows else rows


def firsts(results, *left_out):
    runs = results.runs.query("replicate == 0")
    return list(runs.loc[~runs["variant"].isin(["unsorted", *left_out]), "run"])


def of_run(table, run):
    return table[table["run"] == run]


def test_rarefaction_is_the_mean_of_every_sample():
    members, herd = np.array([5, 2, 1, 1]), "aaaaabbcd"
    for n in range(1, 10):
        expected = np.mean([len(set(sample)) for sample in combinations(herd, n)])
        assert chance_of_being_drawn(members, np.full(4, 9), n).sum() == pytest.approx(expected)
    assert np.isnan(chance_of_being_drawn(members, np.full(4, 9), 10)).all()
    assert chance_of_being_drawn(np.array([1]), np.array([10**6]), 500) == pytest.approx(5e-4, 1e-4)


def rarefied(counts, n):
    if counts.sum() < n:
        return np.nan
    return sum(1 - comb(counts.sum() - each, n) / comb(counts.sum(), n) for each in counts)


@pytest.mark.parametrize("band", [None, "equator"])
def test_richness(results, band):
    logged = rows_of(results, "bands", start=40).query("variant != 'unsorted'")
    logged = pd.MultiIndex.from_frame(logged[AT].drop_duplicates())
    counts = rows_of(results, "species", band).groupby([*AT, "species"])["organisms"].sum()
    counts = counts.groupby(AT)
    variant_of = results.runs.set_index("run")["variant"]
    for name, values in {
        "species": counts.size().reindex(logged, fill_value=0),
        "rarefied_species": counts.agg(rarefied, 20).reindex(logged),
        "rarefied_species:7": counts.agg(rarefied, 7).reindex(logged),
    }.items():
        assert values.max() > 2
        found = results.measure(name, band=band, steps="40:").set_index("run")["value"]
        np.testing.assert_allclose(found, values.groupby("run").mean().reindex(found.index))
    drawn = results.plot("series", measure=name, band=band, steps="40:").numbers
    drawn = drawn.set_index(["variant", "step"])["mean"].dropna().sort_index()
    keys = [variant_of[logged.get_level_values("run")].to_numpy(), logged.get_level_values("step")]
    np.testing.assert_allclose(drawn, values.groupby(keys).mean().dropna())


def test_richness_wherever_measures_are(sweep):
    table = alife.compare(sweep, "rarefied_species:7").set_index("variant")
    assert list(table.loc[["living", "empty", "unsorted"], "undefined"]) == [0, 2, 2]
    lines = sweep.plot("bands", measure="species", variant="living").numbers
    rows = rows_of(sweep, "species", "equator", 90).query("variant == 'living'")
    assert lines.query("band == 'equator' and step == 90")["mean"].item() == len(rows) / 2
    waits = sweep.measure("time_to:species<1").query("variant == 'dying'")
    assert list(waits["value"]) == [52, 52]
    panels = sweep.plot("diversity", variant="living").numbers.query("measure == 'species alive'")
    assert panels.query("band == 'equator' and step == 90")["mean"].item() == len(rows) / 2


@pytest.mark.parametrize(
    "name", ["rarefied_species:0", "rarefied_species:", "rarefied_species:2.5"]
)
def test_a_bad_headcount(sweep, name):
    with pytest.raises(alife.InputError, match="give a headcount from 1 up"):
        sweep.measure(name)


def test_what_cannot_be_done_is_refused(sweep):
    with pytest.raises(alife.InputError, match="not logged by level"):
        sweep.measure("species", level=2)
    for kind in OF_SPECIES:
        for name, value in {"level": 2, "learner": "greedy", "overlay": True}.items():
            with pytest.raises(alife.InputError, match=f"does not take --{name}"):
                sweep.plot(kind, **{name: value})
    with pytest.raises(alife.InputError, match="does not take --band"):
        sweep.plot("web", band="equator")
    unsorted = alife.load(sweep.folder, list(sweep.runs.query("variant == 'unsorted'")["run"]))
    with pytest.raises(alife.InputError, match="--set species=true"):
        unsorted.measure("species")
    with pytest.raises(alife.InputError, match="--set species=true"):
        unsorted.plot("guide")
    with pytest.raises(alife.InputError, match=r"--set organisms\.tissues=true"):
        unsorted.plot("web")


class Counting(alife.Mechanism):
    def apply(self, now):
        pass

    def measure(self, now):
        return {"species": 77}


def test_a_mechanism_keeps_the_name_in_a_world_without_species(tmp_path):
    world = WORLD | {"steps": 4, "mechanisms": [Counting]}
    assert run_here(tmp_path / "a", world | {"species": False}).measure("species")["value"][0] == 77
    both = run_here(tmp_path / "b", world)
    assert both.measure("species")["value"][0] < both.measure("measures.species")["value"][0] == 77


def test_every_species_that_is_logged_has_a_type(results):
    types = set(map(tuple, rows_of(results, "types")[["run", "species"]].to_numpy()))
    assert set(map(tuple, rows_of(results, "species")[["run", "species"]].to_numpy())) <= types


@pytest.mark.parametrize(("band", "start"), [(None, 0), ("equator", 30)])
def test_the_guide(results, band, start):
    figure = results.plot("guide", band=band, steps=f"{start}:" if start else None)
    assert set(figure.numbers["run"]) == set(firsts(results, "empty"))
    for run, cards in figure.numbers.groupby("run"):
        cards = cards.set_index("species")
        everywhere = of_run(rows_of(results, "species", None, start), run)
        rows = everywhere[everywhere["band"] == band] if band else everywhere
        cells = rows.groupby("species")["body_cells"].sum()
        assert cards["rank"].idxmin() == cells.idxmax()
        np.testing.assert_allclose(cards["share"], cells[cards.index] / cells.sum())
        peaks = rows.groupby(["species", "step"])["organisms"].sum().groupby("species").max()
        assert list(cards["peak"]) == list(peaks[cards.index])
        types = of_run(rows_of(results, "types"), run).set_index("species")
        meals = of_run(rows_of(results, "meals", None, start), run)
        meals = meals[meals["step"] > of_run(results.bands, run)["step"].min()]
        for name, card in cards.iterrows():
            own, eaten = everywhere.query("species == @name"), meals.query("species == @name")
            assert (card["body"], card["founded"]) == tuple(types.loc[name, ["body", "founded"]])
            assert card["in equator"] == pytest.approx(
                own.query("band == 'equator'")["organisms"].sum() / own["organisms"].sum()
            )
            last = own["step"].max()
            assert (
                pd.isna(card["last_seen"])
                if last == results.bands["step"].max()
                else card["last_seen"] == last
            )
            if eaten["energy"].any():
                shares = eaten.groupby("diet")["energy"].sum() / eaten["energy"].sum()
                np.testing.assert_allclose(
                    card[list(DIETS)].to_numpy(float), shares.reindex(DIETS, fill_value=0)
                )
    assert set(figure.numbers["species"]) <= {text.get_text() for text in figure.axes[0].texts}


def test_the_guide_prefers_a_rare_stranger_to_a_common_twin(sweep):
    species = RunSpecies(ask(sweep._reader).totals, sweep._reader.entries[0])
    kinds = {  # its share, its cells by role, and its diet
        "lawn": (0.5, [0, 6, 0, 0, 0], [1, 0, 0]),
        "twin": (0.4, [0, 6, 0, 0, 0], [0.99, 0.01, 0]),
        "reef": (0.03, [0, 2, 0, 0, 4], [1, 0, 0]),
        "tree": (0.03, [0, 24, 0, 0, 0], [1, 0, 0]),
        "trap": (0.03, [0, 6, 0, 0, 0], [0.2, 0, 0.8]),
        "freak": (1e-12, [0, 0, 12, 12, 0], [0, 1, 0]),
    }
    shares, cells, diets = zip(*kinds.values(), strict=True)
    species.shares = pd.Series(shares, list(kinds))
    species.cells = pd.DataFrame(cells, list(kinds), USUAL_ROLES.names)
    species.types = species.cells.sum(axis=1).to_frame("size")
    species.diets = pd.DataFrame(diets, list(kinds), DIETS)
    assert species.main(9) == ["lawn", "tree", "trap", "reef", "twin", "freak"]


def test_a_body_is_drawn_with_its_neighbours_touching_and_its_roles_in_colour():
    axes = canvas.blank(2, 2).subplots()
    bodies.draw_body(axes, "LM.\n.US\n.o.", USUAL_ROLES, (0, 0), 1)
    (hexagons,) = axes.collections
    middles = [complex(*path.vertices[:6].mean(axis=0)) for path in hexagons.get_paths()]
    pairs = combinations(zip("LMUSo", middles, strict=True), 2)
    touching = {a + b for (a, here), (b, there) in pairs if abs(here - there) < 1.01}
    assert touching == {"LM", "LU", "MU", "MS", "US", "Uo"}
    colours = [USUAL_ROLES[n].colour.lower() for n in ("leaf", "mouth", "muscle", "shell", "plain")]
    assert list(map(to_hex, hexagons.get_facecolor())) == colours


def test_the_tree_of_species_and_the_muller_plot(results):
    tree = results.plot("species", band="equator", steps="30:").numbers
    muller = results.plot("muller").numbers
    assert set(tree["run"]) == set(firsts(results, "empty"))
    for run, drawn in tree.groupby("run"):
        rows = of_run(rows_of(results, "species", "equator", 30), run)
        counts = rows.set_index(["species", "step"])["organisms"][drawn["species"].unique()]
        assert drawn.set_index(["species", "step"])["organisms"].to_dict() == counts.to_dict()
        parents = of_run(rows_of(results, "types"), run).set_index("species")["parent"]
        for name, ancestor in drawn.groupby("species")["ancestor"].first().items():
            parent = parents[name]
            while parent in parents and parent not in set(drawn["species"]):
                parent = parents[parent]
            assert ancestor == parent if parent in parents else pd.isna(ancestor)

        counts = of_run(rows_of(results, "species"), run).groupby(["species", "step"])
        counts = counts["organisms"].sum()
        shares = of_run(muller, run).query("share > 0").set_index(["species", "step"])["share"]
        expected = counts / counts.groupby("step").transform("sum")
        assert shares.to_dict() == pytest.approx(expected.to_dict())


def test_a_branch_has_species_whose_parents_have_no_row(branch):
    types = rows_of(branch, "types")
    assert set(types["parent"].dropna()) - set(types["species"])


def test_the_web(results):
    drawn = results.plot("web", steps="30:").numbers
    assert set(drawn["run"]) == set(firsts(results, "empty", "plain"))
    assert drawn["arrow"].any()
    for run, flows in drawn.fillna({"prey": ""}).groupby("run"):
        steps = of_run(results.bands, run)["step"]
        start = max(steps.min(), 28)  # the row of step 32 reaches back to it
        meals = of_run(rows_of(results, "meals", None, start + 1), run).fillna({"prey": ""})
        keys = ["species", "diet", "prey"]
        expected = meals.query("energy > 0").groupby(keys)["energy"].sum() / (steps.max() - start)
        assert flows.set_index(keys)["energy"].to_dict() == pytest.approx(expected.to_dict())
        for arrow in flows[flows["arrow"].astype(bool)].itertuples():
            back = expected.get((arrow.prey, "biting", arrow.species), 0)
            assert 0 < arrow.net == pytest.approx(arrow.energy - back)
        light = of_run(rows_of(results, "bands", None, start + 1), run)["in_light"].sum()
        found = flows.query("diet == 'light'")["energy"].sum() * (steps.max() - start)
        assert found == pytest.approx(light)


def test_trophic_levels():
    flows = [
        ("grass", "light", None, 9),
        ("snail", "grazing", None, 2),
        ("fox", "biting", "grass", 1),
        ("fox", "biting", "snail", 4),
        ("snail", "biting", "fox", 1),
        ("fox", "biting", "fox", 50),
    ]
    levels = trophic_levels(pd.DataFrame(flows, columns=["species", "diet", "prey", "energy"]))
    assert levels.to_dict() == {"grass": 1, "snail": 2, "fox": 2.75}


def test_roles(results):
    drawn = results.plot("tissues", steps="30:").numbers
    for band in (None, "equator"):
        rows = rows_of(results, "roles", band, 30)
        cells = rows.groupby(["variant", *AT, "role"])["body_cells"].sum()
        shares = (cells / cells.groupby(AT).transform("sum")).fillna(0)
        expected = shares.groupby(["variant", "step", "role"]).mean()
        found = drawn[drawn["band"] == (band or "whole world")].set_index(expected.index.names)
        assert found["mean"].to_dict() == pytest.approx(expected.to_dict())


def test_the_control_given_the_real_foundings_finds_the_real_species(sweep):
    assert modes.STEPS_BETWEEN_REVIEWS == sorting.STEPS_BETWEEN_REVIEWS
    for run in firsts(sweep, "empty"):
        family = Genealogy.of(sweep._reader, run, None)
        keys = sweep._reader.scenario(run).species
        is_founding = modes.foundings(family)
        found = modes.sorted_into_species(family, is_founding, keys)
        n_pairs = len(set(zip(found, family.species, strict=True)))
        assert 4 < len(set(found)) == n_pairs == len(set(family.species))


def test_modes_counts_species(results):
    table = results.modes(20)
    for run in firsts(results, "empty", "dying"):
        real, neutral = (own for _, own in of_run(table, run).groupby("neutral"))
        lives, ever = of_run(rows_of(results, "lives"), run).set_index("id"), set()
        for row in real.itertuples():
            later, kept = row.step + 20, set()
            waiting = set(
                lives.index[(lives["born"] <= later) & (lives["died"].fillna(999) > later)]
            )
            while waiting:
                life = lives.loc[waiting.pop()]
                if life["born"] <= row.step:
                    kept.add(life["species"])
                else:
                    waiting |= set(life[["parent", "other_parent"]].dropna())
            assert row.novelty == len(kept - ever)
            ever |= kept
        assert list(neutral["persistent"]) == list(real["persistent"])
        assert list(neutral["diversity"]) != list(real["diversity"])


@pytest.mark.parametrize("kind", [*OF_SPECIES, "muller", "forms"])
def test_a_figure_says_that_nobody_lived(sweep, kind):
    figure = sweep.plot(kind, variant="empty")
    figure.draw_without_rendering()
    texts = [text for axes in figure.axes for text in axes.texts]
    texts += [text for legend in figure.legends for text in legend.texts]
    assert any("nobody" in text.get_text() for text in texts)


def test_a_run_ends_with_the_guide_and_the_report_has_them_all(branch):
    request = ask(branch._reader)
    assert plotting.kinds_after_run(request) == ["bands", "map", "guide"]
    assert {*OF_SPECIES, "muller", "modes", "diversity"} <= set(plotting.usual_kinds(request, []))


@pytest.mark.parametrize("table", ["species", "types", "roles", "meals"])
def test_a_table_survives_as_csv(branch, table, workdir):
    command(f"export {branch.folder} {table} --out table.csv")
    branch[table].to_csv("expected.csv", index=False)
    read = pd.read_csv("table.csv")
    assert len(read) > 0
    pd.testing.assert_frame_equal(read, pd.read_csv("expected.csv"))


def test_a_phylogeny_has_species_and_genomes(branch, workdir):
    command(f"export {branch.folder} phylogeny --out tree.csv")
    assert list(pd.read_csv("tree.csv")["species"]) == list(branch.lives["species"])
    assert pd.read_csv("tree.csv")["genome"].str.contains("->").any()


@pytest.mark.slow
@pytest.mark.parametrize("kind", OF_SPECIES)
def test_a_window_of_one_step(sweep, kind):
    for step in (0, 90):
        figure = sweep.plot(kind, steps=step, variant=["living", "dying"])
        figure.draw_without_rendering()
        assert len(figure.numbers) or (kind, step) == ("web", 0)
    with pytest.raises(alife.InputError, match="nothing was logged"):
        sweep.plot(kind, steps=91)


@pytest.mark.slow
def test_the_report(branch, workdir):
    command(f"report {branch.folder} --steps 130: --measure species --out page.html")
    page = (workdir / "page.html").read_text()
    assert all(KINDS[kind].caption in html.unescape(page) for kind in OF_SPECIES)
