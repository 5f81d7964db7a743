"""Added roles and substances in figures, checked against the logs with plain pandas."""

import numpy as np
import pandas as pd
import pytest
from folders import command, run_here
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.patches import FancyArrowPatch
from PIL import Image

import alife
from alife.figures import plotting
from alife.figures.drawing import bodies, canvas, curves
from alife.figures.species import food_web, genomes
from alife.figures.species.roles import _mean_shares, _panels
from alife.results.request import ask
from alife.world import colours
from alife.world.pictures import colouring, palette

GLANDS = "any cell -> gland 1, at most 1; any cell -> gland 2, at most 1"
# Eight roles with the gland, all named like the columns of some table.
ODD = {name: {"light": 2} for name in ("size", "level", "light", "parent", "mean")}
CHEMISTRY = {
    "genome": f"{GLANDS}; with 1 -> step; with 2 -> size; any cell -> wild",
    "chain": {"length": 3, "leak": 0.5, "rate": 0.5},
    "roles": ODD | {"step": {"takes": "energy"}, "wild": {"light": 3, "bites": True}},
    "substances": {"energy": {"inflow": 0.01}},
    "mutation": 0.5,
}
WORLD = {
    "steps": 40,
    "world": {"width": 41, "height": 20, "rocks": 10},
    "start": {"founders": 36, "founder_levels": [2, 3, 4]},
    "organisms": {"learners": "greedy", "maturity": 2, "arising": False},
    "species": {"distance": 2, "lasting": 5, "members": 2},
    "log": {"every": 4},
}
FINS = {"genome": "any cell -> fin", "roles": {"fin": {"light": 2}, "size": {"thrust": 1}}}
VARIANTS = [
    {"name": "glands", "organisms.tissues": CHEMISTRY},
    {"name": "fins", "organisms.tissues": FINS},
    {"name": "empty", "organisms.tissues": {"chain": True}, "start.founders": 0},
]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("roles"), WORLD | {"sweep": VARIANTS})


def logged(results, table):
    rows = results[table].query("variant == 'glands'")
    return rows.astype(dict.fromkeys(rows.select_dtypes("category"), object))


def run_of(results, variant):
    return results.runs.set_index("variant")["run"][variant]


def key_of(legend):
    pairs = zip(legend.get_texts(), legend.get_patches(), strict=False)
    return {text.get_text(): to_hex(patch.get_facecolor()).upper() for text, patch in pairs}


def has_colour(picture, colour):
    return (np.asarray(picture)[..., :3] == palette.rgb(colour)).all(axis=2).any()


def test_a_role_has_one_colour_of_its_own_in_a_batch(results):
    figure, guide = results.plot("map"), results.plot("guide", variant="fins")
    key = key_of(figure.legends[0])
    assert len(key) == len({*key.values()}) == 5 + 8 + 1 + len(["wild", "rock"])
    assert key["wild"] == palette.WILD != key["wild (role)"]
    assert has_colour(figure.axes[1].images[0].get_array(), key["fin"])
    own = key_of(guide.axes[0].get_legend())
    assert list(own)[5:] == ["fin", "size"] and own.items() <= key.items()
    assert to_hex(guide.axes[0].collections[0].get_facecolor()[0]).upper() == key["fin"]


@pytest.mark.slow
def test_the_guide_keeps_roles_apart_from_other_facts_and_shows_chains(results):
    cards = results.plot("guide", variant="glands").numbers.set_index("species")
    types = logged(results, "types").set_index("species").loc[cards.index]
    assert list(cards["level"]) == list(types["level"])
    assert list(cards["size"]) == list(cards.loc[:, "plain":"wild cells"].sum(axis=1))
    assert list(cards["gland cells"]) == list(types["body"].str.count("G"))
    alive = logged(results, "species").groupby("species")["organisms"].sum()[cards.index]
    chains = logged(results, "conversions").pivot_table("organisms", "species", "conversion", "sum")
    meals = logged(results, "meals").pivot_table("energy", "species", "diet", "sum").fillna(0)
    for name in ("gland 2", "step"):
        expected = chains[name].reindex(cards.index).fillna(0) / alive
        assert expected.any() and list(cards[f"{name} at work"]) == pytest.approx(list(expected))
    for diet in ("light", "converting", "waste"):
        expected = (meals[diet] / meals.sum(axis=1))[cards.index]
        assert expected.any() and list(cards[diet]) == pytest.approx(list(expected))


def test_a_long_genome_is_cut_to_the_rules_that_show():
    table = alife.load_scenario("cambrian").organisms.tissues.role_table
    idle = [f"any cell with {n} own neighbours -> gland 9" for n in range(7)]
    most = "plain or leaf or muscle or shell or gland, beside leaf -> gland 2"
    genome = "\n".join([*idle, most, most, "any cell -> shell", "leaf or shell -> mouth"])
    assert genomes.telling_rules(genome, table, {"gland 2", "mouth"}) == [
        "any cell but mouth, beside leaf -> gland 2",
        "leaf or shell -> mouth",
        "and 9 more rules",
    ]
    assert genomes.telling_rules(genome, table, {"gland 9"}) == [*idle, "and 4 more rules"]
    assert genomes.telling_rules("\n".join(idle), table, set()) == idle


def test_the_web_tells_waste_from_bites(results):
    figure = results.plot("web", variant="glands", steps="0:")
    flows = figure.numbers
    waste = flows.query("diet == 'waste' and species != prey")
    main = waste.loc[waste.groupby("species")["energy"].idxmax()]
    assert len(main) > 1 and sorted(main.index) == list(waste.index[waste["arrow"]])
    arrows = figure.axes[0].findobj(FancyArrowPatch)
    assert sum(each.get_linestyle() == food_web.DASHES for each in arrows) == len(main)
    assert waste["net"].isna().all()


def test_conversions_change_no_trophic_level():
    flows = [
        ("grass", "light", None, 1),
        ("grass", "waste", "fox", 9),
        ("fox", "biting", "grass", 2),
        ("fox", "waste", "grass", 5),
        ("root", "converting", None, 3),
    ]
    flows = pd.DataFrame(flows, columns=["species", "diet", "prey", "energy"])
    assert food_web.trophic_levels(flows).to_dict() == {"grass": 1, "fox": 2, "root": 1}


@pytest.mark.parametrize("chosen", [{}, {"level": 3, "band": "equator"}])
def test_conversions_are_shares_of_the_chosen_bodies(results, chosen):
    figure = results.plot("conversions", steps="8:", **chosen)
    query = " and ".join(["step >= 8", *(f"{key} == {each!r}" for key, each in chosen.items())])
    alive = logged(results, "levels").query(query).groupby("step")["organisms"].sum()
    counts = logged(results, "conversions").query(query).groupby(["step", "conversion"])
    expected = counts["organisms"].sum().div(alive, level="step")
    drawn = figure.numbers.query("mean > 0").set_index(["step", "conversion"])["mean"]
    assert len(drawn) > 9 and drawn.to_dict() == pytest.approx(expected.to_dict())
    top = figure.axes[0].collections[-1].get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx(expected.groupby("step").sum().max())
    assert [axes.get_title() for axes in figure.axes] == ["glands", "empty"]
    why = "nobody had those levels" if chosen else "nobody lived"
    assert figure.axes[1].texts[0].get_text() == why


def test_conversions_are_drawn_only_for_a_batch_with_substances(results):
    request = ask(results._reader)
    assert "conversions" in plotting.kinds_after_run(request)
    assert "conversions" in plotting.usual_kinds(request, ["level"])
    with pytest.raises(alife.InputError, match="no run with substances"):
        alife.load(results.folder, run_of(results, "fins")).plot("conversions")


@pytest.mark.parametrize(("by", "name"), [("chain 2",) * 2, ("substances.energy", "energy")])
def test_each_cell_has_the_colour_that_the_legend_gives_its_amount(results, by, name):
    world = results.world(20, run_of(results, "glands"))
    amounts, simulation = world.substance(name), world._simulation
    books = logged(results, "substances").query("step == 20 and substance == @name")
    assert 0 < amounts.sum() == pytest.approx(books["on_ground"].item())
    assert world.rocks.any() and not amounts[world.rocks].any()
    inked, legend = colours.coloured(simulation, simulation.scene(), by)
    labels, shades = zip(*legend.entries[:-1], strict=True)
    bounds = [float(label.rstrip("+")) for label in labels]
    expected = palette.rgb(*shades)[np.searchsorted(bounds[1:], amounts, "right")]
    shown = inked.colours[inked.inks[:-1]].reshape(expected.shape)
    is_ground = (world.owners < 0) & ~world.rocks
    assert (shown == expected)[is_ground].all() and len(np.unique(shown[is_ground], axis=0)) > 2
    np.testing.assert_allclose(shown[world.owners >= 0], 0.9 * expected[world.owners >= 0], atol=1)
    drawn = results.plot("map", variant="glands", colour=by, at=20).axes[0].get_legend()
    assert [*key_of(drawn).items()] == legend.entries


def test_a_few_rich_tiles_do_not_squeeze_the_scale():
    amounts = np.array([0.003] * 60 + [0.03] * 30 + [0.3] * 10)
    grades, labels = colouring._grades_of_amounts(amounts, amounts)
    assert [labels[n] for n in grades[[0, 60, 90]]] == ["0.002+", "0.02+", "0.2+"]
    assert not colouring._grades_of_amounts(0 * amounts, 0 * amounts)[0].any()


def test_bodies_are_coloured_by_their_number_of_conversions(results):
    world = results.world(run=run_of(results, "glands"))
    inked, legend = colours.coloured(world._simulation, world._simulation.scene(), "conversions")
    shown, key = inked.colours[inked.inks[:-1]].reshape(20, 41, 3), dict(legend.entries)
    assert len({len(each.conversions) for each in world.agents}) > 1
    for each in world.agents:
        assert (shown[each.cells[0]] == palette.rgb(key[str(len(each.conversions))])).all()
    scheme = colouring.by_conversions(np.array([0, 1, 4, 5, 47]), 47)
    labels = [scheme.legend.entries[n][0] for n in scheme.choices]
    assert labels == ["0", "1-4", "1-4", "5-8", "45-47"]


def test_a_substance_that_a_world_lacks_is_refused(results):
    with pytest.raises(alife.InputError, match=r'no substance "enrgy".*"energy"'):
        results.world(run=run_of(results, "glands")).substance("enrgy")
    with pytest.raises(alife.InputError, match="declares none"):
        results.world(run=run_of(results, "fins")).substance("energy")
    for by, message in {"chain 1": "chain 1. in earth", "conversions": "no subst"}.items():
        with pytest.raises(alife.InputError, match=message):
            results.plot("map", variant="fins", colour=by)


def test_glands_show_their_kinds_if_there_is_room():
    specimen = alife.Specimen.load("fern").changed(body="G12 G1 M2", chain=True)
    assert specimen._repr_svg_().count('text-anchor="middle"') == 2
    for cell, expected in {0.3: ["12", "1"], 0.05: []}.items():
        axes = canvas.blank(2, 2).subplots()
        bodies.draw_body(axes, specimen.body, specimen.role_table, (0, 0), cell)
        assert [text.get_text() for text in axes.texts] == expected
        assert len(axes.collections[0].get_paths()) == 3


@pytest.mark.slow
def test_the_report_and_films(results, workdir):
    command(f"report {results.folder} --out page.html")
    assert "Conversions at work over time" in (workdir / "page.html").read_text()
    roles = results.plot("tissues", variant="glands").numbers.query("band == 'whole world'")
    cells = logged(results, "roles").query("step == 40").groupby("role")["body_cells"].sum()
    drawn = roles.query("step == 40").set_index("role")["mean"]
    assert drawn.to_dict() == pytest.approx((cells / cells.sum()).to_dict())
    overlaid = results.plot("conversions", overlay=True)
    assert [len(axes.lines) for axes in overlaid.axes if axes.get_title() == "step"] == [1]
    run = run_of(results, "glands")
    for by, colour in {"role": "#A03BB8", "substances.energy": palette.FIELD[2]}.items():
        command(f"export {results.folder} film --run {run} --out a.webp --steps 40: --colour {by}")
        with Image.open("a.webp") as film:
            assert has_colour(np.asarray(film.convert("RGB"))[:380], colour)


def test_a_world_with_nobody_alive_is_left_out_of_the_shares_of_roles():
    cells = {"run": ["dead", "alive", "alive"], "role": ["leaf", "leaf", "mouth"]}
    rows = pd.DataFrame(cells | {"step": 10, "body_cells": [0, 3, 1]}).set_index(["run", "step"])
    assert _mean_shares(rows, ["leaf", "mouth"]).loc[10].tolist() == [0.75, 0.25]


def test_the_rounding_of_a_constant_measure_is_not_magnified():
    axes = Figure().subplots()
    axes.plot([0.1, 0.1 + 1e-9, 0.1 - 5e-9])
    curves._widen_if_flat(axes)
    assert axes.get_ylim() == pytest.approx((0.095, 0.105))


def test_a_long_key_is_shortened_in_a_title_and_not_broken():
    names = [f"organisms.tissues.roles.thorn.upkeep={value}" for value in range(12)]
    _, panels = canvas.panels("title", names)
    _, grid = _panels("title", names, [["pond"]] * 12)
    assert panels[1].get_title() == "upkeep=1"
    assert grid[1][0].get_title() == "upkeep=1\npond"
