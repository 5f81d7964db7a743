"""Genealogies, the trees that are exported, the MODES measures, and the figures of evolution."""

import io
from math import log2

import dendropy
import numpy as np
import pandas as pd
import pytest
from folders import command, run_here, tiny
from phylotrackpy.systematics import Systematics

import alife
from alife.figures.kinds import OF_EVOLUTION
from alife.figures.plotting import usual_kinds
from alife.results.evolution import modes
from alife.results.evolution.genealogy import Genealogy, newick, phylogeny_of
from alife.results.reading.reader import Reader
from alife.results.request import ask

EVOLVING = {
    "steps": 120,
    "checkpoint.every": 200,
    "start.founders": 24,
    "organisms": {"body_rule": {"mutation": 0.3}, "mind": True, "maturity": 3, "mutation": 0.2},
}
A, B, C = "B2/S1", "B2/S12", "B2/S123"


def family_of(*lives, last_step):
    """Each life is its id, parents, birth, death, level and rule."""
    names = ["id", "parent", "other_parent", "born", "died", "level", "body_rule"]
    table = pd.DataFrame(lives, columns=names).astype(dict.fromkeys([*names[1:3], "died"], "Int64"))
    return Genealogy(table.assign(mind_level=1, genome=None), 0, last_step)


SMALL = family_of(
    (1, None, None, 0, 12, 1, A),
    (2, None, None, 0, 4, 1, C),  # leaves nobody
    (3, 1, None, 2, 15, 1, B),
    (4, 1, None, 6, 15, 1, A),
    (5, 3, 4, 15, None, 2, B),
    (6, 5, None, 18, 33, 2, A),
    (7, 5, None, 25, None, 1, A),
    last_step=40,
)


@pytest.fixture(scope="module")
def evolved(tmp_path_factory):
    return run_here(tmp_path_factory.mktemp("evolved"), tiny(EVOLVING)).folder


@pytest.fixture(scope="module")
def branch(evolved, tmp_path_factory):
    scenario = alife.load_scenario({"start": {"from": str(evolved)}, "steps": 160})
    return run_here(tmp_path_factory.mktemp("branch"), scenario).folder


@pytest.fixture(params=["evolved", "branch"])
def folder(request):
    return request.getfixturevalue(request.param)


def lines_of_descent(lives, parents):
    """For each id, itself and all its ancestors that the table holds."""
    lines = {}
    for life in lives.to_dict("records"):
        lines[life["id"]] = {life["id"]}.union(*(lines.get(life[name], ()) for name in parents))
    return lines


def test_newick_by_hand():
    def text(pruned):
        tree = phylogeny_of(SMALL, pruned)
        return "".join(newick(tree, (tree.tips + 1).tolist()))

    assert text(pruned=True) == "((5:15,7:15):25);\n"
    assert text(pruned=False) == "(((1:6,4:9):4,(3:0,((5:15,7:15):7,6:15):3):13):2,2:4);\n"


@pytest.mark.parametrize("options", ["", "--first-parents", "--pruned", "--first-parents --pruned"])
def test_a_phylogeny_holds_whom_it_should(folder, workdir, options):
    command(f"export {folder} phylogeny {options} --out tree.csv")
    lives, table = alife.load(folder).lives, pd.read_csv("tree.csv")
    survivors = lives.loc[lives["died"].isna(), "id"]
    lines = lines_of_descent(lives, ["parent", "other_parent"][: 1 if "first" in options else 2])
    expected = set().union(*map(lines.get, survivors)) if "pruned" in options else set(lines)
    assert table["id"].tolist() == sorted(expected)
    assert set(table["ancestor_list"].str.findall(r"\d+").explode().dropna().map(int)) <= expected
    if "first" in options:
        tracker = Systematics(str)
        tracker.load_from_file("tree.csv", "id", False)
        assert {taxon.get_id() for taxon in tracker.get_active_taxa()} == set(survivors)
        assert tracker.get_num_roots() == (table["ancestor_list"] == "[none]").sum()


@pytest.mark.parametrize("pruned", [False, True])
def test_dendropy_reads_the_newick_rightly(folder, workdir, pruned):
    command(f"export {folder} newick {'--pruned' * pruned} --out tree.nwk")
    tree, results = dendropy.Tree.get(path="tree.nwk", schema="newick"), alife.load(folder)
    lives = results.lives.set_index("id", drop=False)
    tips = {int(tip.taxon.label): tip for tip in tree.leaf_node_iter()}
    assert set(tips) == set(lives.index[lives["died"].isna() | (not pruned)])
    lines, ends = (
        lines_of_descent(lives, ["parent"]),
        lives["died"].fillna(results.runs["steps"][0]),
    )
    root = lives.loc[list(set().union(*map(lines.get, tips))), "born"].min()
    tree.calc_node_root_distances()
    assert {id_: root + tip.root_distance for id_, tip in tips.items()} == dict(ends[list(tips)])
    for one, other in np.random.default_rng(0).choice(list(tips), (300, 2)):
        if one != other:
            # Two lines part when the first organism that is in only one of them is born.
            is_kin = lines[one] & lines[other]
            parted = lives.at[min(lines[one] ^ lines[other]), "born"] if is_kin else root
            above = set(tips[one].ancestor_iter())
            fork = next(node for node in tips[other].ancestor_iter() if node in above)
            assert root + fork.root_distance == parted


def test_modes_by_hand():
    rows = pd.DataFrame(modes.measure(SMALL, 10, max_level=10)).query("not neutral")
    # Who persists: 1; then 3 and 4, by their merger; then 5 and 6; then 5 and 7.
    assert rows.drop(columns="neutral").to_dict("list") == {
        "step": [0, 10, 20, 30],
        "change": [1, 1, 2, 1],
        "novelty": [1, 1, 2, 0],
        "diversity": [0, 1, 1, 1],
        "complexity": [2, 2, 3, 3],
        "persistent": [1, 2, 2, 2],
        "generations": pytest.approx([2 / 3, 1.5, 1 / 3, 0]),
    }


def test_modes_against_marks_handed_down_as_in_the_paper(folder):
    results = alife.load(folder)
    lives, table = results.lives.to_dict("records"), results.modes(15).query("not neutral")
    assert table["step"].iloc[0] == results.bands["step"].min()
    form_of = {o["id"]: (o["level"], o["mind_level"], o["body_rule"]) for o in lives}

    def alive(step):
        return [o["id"] for o in lives if o["born"] <= step and (o["died"] or np.inf) > step]

    for row in table.itertuples():
        marks = {id_: {id_} for id_ in alive(row.step)}
        for o in lives:
            if o["born"] > row.step:
                marks[o["id"]] = {*marks.get(o["parent"], ()), *marks.get(o["other_parent"], ())}
        forms = [form_of[id_] for id_ in set().union(*map(marks.get, alive(row.step + 15)))]
        entropy = sum(log2(len(forms) / forms.count(form)) for form in forms) / len(forms)
        assert (row.persistent, row.diversity) == (len(forms), pytest.approx(entropy))


def test_the_neutral_control_forgets_which_mutants_lived():
    """One line never changes, and each mutant that it buds dies childless."""
    lives = [(1, None, None, 0, 2, 1, A)]
    for step in range(1, 400):
        parent = max(2 * step - 2, 1)
        lives += [(2 * step, parent, None, step, step + 2, 1, A)]
        lives += [(2 * step + 1, parent, None, step, step + 1, 1, (B, C)[step % 2])]
    table = pd.DataFrame(modes.measure(family_of(*lives, last_step=399), 10, max_level=10))
    assert table.groupby("neutral")["novelty"].sum().to_dict() == {False: 1, True: 4}


@pytest.mark.parametrize("persistence", [0, -1, 2.5, "long", 500])
def test_a_persistence_that_cannot_be(evolved, persistence):
    with pytest.raises(alife.InputError, match="persistence"):
        alife.load(evolved).modes(persistence)


def test_the_figures_show_what_the_tables_say(folder):
    results = alife.load(folder)
    last = results.forms[results.forms["step"] == results.forms["step"].max()]
    by_form = last.groupby(["level", "mind_level", "body_rule"], observed=True)["organisms"].sum()

    def numbers(kind):
        table = results.plot(kind).numbers
        return table[table["step"] == table["step"].max()] if "step" in table else table

    shares = {"L{} M{} {}".format(*form): n / by_form.sum() for form, n in by_form.items()}
    drawn = numbers("muller").set_index("form")["share"]
    assert drawn.to_dict() == pytest.approx({form: shares.get(form, 0) for form in drawn.index})
    whole = numbers("diversity").query("band == 'whole world'").set_index("measure")["mean"]
    assert whole["forms alive"] == len(by_form)
    assert whole["body rules in use"] == last["body_rule"].nunique()
    assert numbers("tree").query("to == to.max()")["y"].nunique() >= by_form.sum()
    medians = results.genes[results.genes["band"].isna()].query("gene == 'willingness'")["median"]
    moved = numbers("genes").query("gene == 'willingness' and line == 'gene'")["mean"].item()
    assert moved == pytest.approx(log2(medians.iloc[-1] / medians.iloc[0]))
    assert numbers("ladders")["percent"].sum() == pytest.approx(100)
    specimens = numbers("forms")
    assert len(specimens) > 4
    for each in specimens.itertuples():
        assert (results.field().owners == each.id).sum() == each.size
        assert each.compactness >= 2 * (each.size - 1) / each.size  # so it is drawn in one piece


@pytest.mark.parametrize("kind", OF_EVOLUTION)
def test_the_figures_cope_with_unlike_and_empty_worlds(mixed, kind):
    figure = alife.load(mixed).plot(kind)
    figure.savefig(io.BytesIO(), dpi=20)
    assert {"base", "marching"} <= set(figure.numbers["variant"]) - {"bare"}


def test_they_are_drawn_unasked_only_where_bodies_or_minds_evolve(evolved, sweep):
    assert set(OF_EVOLUTION) < set(usual_kinds(ask(Reader(evolved)), ()))
    assert set(OF_EVOLUTION).isdisjoint(usual_kinds(ask(Reader(sweep)), ()))


def test_a_form_has_one_colour_in_every_panel(workdir):
    twins = tiny(EVOLVING | {"sweep": [{"name": "one"}, {"name": "same"}]})
    one, same = run_here("out", twins).plot("muller").axes[:2]
    colours = [[each.get_facecolor().tolist() for each in axes.collections] for axes in (one, same)]
    assert colours[0] == colours[1] and len(colours[0]) > 40
