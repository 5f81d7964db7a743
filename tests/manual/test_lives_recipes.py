"""The recipes of docs/guides/lives.md, on cases whose answers are known."""

import ast
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from examples import BLOCK
from folders import run_here

PAGE = Path(__file__).parents[2] / "docs" / "guides" / "lives.md"
HAZARD = 0.02
# Nobody starves or is eaten here, so events do all the killing. Many merge.
CULLED = {
    "steps": 300,
    "world": {"width": 81, "height": 40},
    "climate": [{"name": "all", "rule": "B/S0123456", "spores": 0, "light": 10}],
    "start": {"founders": 100, "density": 0},
    "organisms": {"learners": "random", "arising": False, "maturity": 0, "max_level": 2}
    | {"prey_gap": 0},
    "log": {"follow": 20},
    "events": [
        {"at": 0, "every": 1, "kill": {"share": HAZARD}},
        {"at": 0, "every": 1, "place": {"n": 5}},
    ],
}


@pytest.fixture(scope="module")
def recipes():
    """The page's functions, without the study that it runs."""
    blocks = BLOCK.findall(PAGE.read_text("utf-8"))
    page = ast.parse("\n".join(text for language, _, text in blocks if language == "python"))
    kinds = ast.Import | ast.ImportFrom | ast.FunctionDef
    page.body, names = [node for node in page.body if isinstance(node, kinds)], {}
    exec(compile(page, PAGE.name, "exec"), names)
    return SimpleNamespace(**names)


@pytest.fixture(scope="module")
def culled(tmp_path_factory):
    results = run_here(tmp_path_factory.mktemp("culled"), CULLED)
    causes = results.lives["cause"].value_counts()
    assert set(causes[causes > 0].index) == {"killed", "merged"} and causes["merged"] > 300
    return results


def test_each_track_ends_as_its_life_did(recipes, culled):
    followed = recipes.summarise_tracks(culled).droplevel("run")
    assert (followed["last"] == followed["died"].fillna(301) - 1).all()
    assert (followed["steps"] == followed["last"] - followed["first"] + 1).all()
    assert followed["died"].isna().sum() == 20
    merged = followed.query("cause == 'merged'")
    assert 0 < len(merged) == followed["merged_into"].count()
    heirs = culled.lives.set_index("id").loc[merged["merged_into"]]
    assert heirs["born"].tolist() == merged["died"].tolist()


def test_survival_under_a_known_hazard(recipes, culled):
    ages = np.array([10, 25, 50, 100])
    expected = (1 - HAZARD) ** ages
    found = recipes.survival(culled, culled.runs["run"].item(), ages)
    np.testing.assert_allclose(found, expected, atol=0.05)  # three standard errors
    lived = (culled.lives["died"] - culled.lives["born"]).dropna()
    assert (lived > ages[1]).mean() < expected[1] - 0.15


def test_the_gradient_of_a_known_difference_in_deaths(recipes, workdir):
    events = [*CULLED["events"], {"name": "more", "at": 0, "every": 1}]
    events[-1] |= {"kill": {"share": 0.05, "level": 2}}
    results = run_here("out", CULLED | {"events": events})
    found = recipes.selection_gradient(results, results.runs["run"].item(), "level")
    assert found["deaths"] == pytest.approx(-0.05 * (1 - HAZARD), abs=0.01)


def invented(n_steps, first_step=0):
    """Return the logs of a population whose chances rise in a known way with a trait `z`.

    Its slopes are 0.02 for a birth, 0.01 for a death and 0.06 for a merger. Half way through,
    births become commoner for everyone, and the newborn get higher values.
    """
    rng = np.random.default_rng(0)
    rows = [{"born": 0, "origin": "founded", "z": z} for z in rng.random(3000)]
    alive = np.arange(len(rows))
    for step in range(1, n_steps + 1):
        is_late, n_before = step > n_steps / 2, len(rows)
        z, (luck, fate) = np.array([rows[n]["z"] for n in alive]), rng.random((2, len(alive)))
        fertile, dying = alive[luck < 0.03 + 0.02 * z + 0.04 * is_late], fate < 0.01 + 0.01 * z
        merging = alive[fate > 1 - 0.06 * z]
        merging = merging[: len(merging) // 2 * 2]
        for origin, parents in (("divided", fertile), ("merged", merging[::2])):
            child = {"born": step, "origin": origin}
            rows += [child | {"parent": n, "z": rng.random() + is_late / 2} for n in parents]
        for cause, ended in (("starved", alive[dying]), ("merged", merging)):
            for n in ended:
                rows[n] |= {"died": step, "cause": cause}
        alive = np.append(np.setdiff1d(alive[~dying], merging), range(n_before, len(rows)))
    lives = pd.DataFrame(rows).astype({"died": "Int64", "parent": "Int64"})
    lives = lives[lives["died"].fillna(n_steps + 1) > first_step]
    bands = pd.DataFrame({"run": "r", "step": [first_step, n_steps]})
    return SimpleNamespace(lives=lives.reset_index(names="id").assign(run="r"), bands=bands)


@pytest.mark.parametrize("first_step", [0, 20], ids=["whole", "branch"])
def test_each_part_of_a_known_gradient(recipes, first_step):
    found = recipes.selection_gradient(invented(60, first_step), "r", "z")
    assert found == pytest.approx({"births": 0.02, "deaths": -0.01, "mergers": -0.03}, abs=0.004)


def test_migration_of_organisms_that_march_south(recipes, workdir):
    """At a row a step, round a torus, each leaves a band once in as many steps as it has rows."""
    south = {"name": "puppets:Marching", "settings": {"heading": 2}}
    shares = {"north": 0.25, "middle": 0.5, "south": 0.25}
    keys = {
        "steps": 80,
        "world": {"width": 81, "height": 40, "topology": "torus"},
        "climate": [CULLED["climate"][0] | {"name": n, "share": s} for n, s in shares.items()],
        "start": {"founders": 4, "founder_levels": [2], "density": 0},
        "organisms": {"learners": [south], "mutation": 0, "arising": False, "merging": False},
    }
    results = run_here("out", keys)
    found = recipes.migration(results, results.runs["run"].item())
    np.testing.assert_allclose(found, [[0, 1 / 10, 0], [0, 0, 1 / 20], [1 / 10, 0, 0]])
