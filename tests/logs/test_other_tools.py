"""pandas, polars and DuckDB read a table whole from its files, with no help from alife."""

from itertools import product

import duckdb
import pandas as pd
import polars as pl
import pytest
from folders import LEARNER, PLAIN_TABLES, TINY, command, run_here

import alife
from alife.experiments.workers.jobs import Failure
from alife.experiments.workers.runner import Runner

pytestmark = pytest.mark.usefixtures("no_fsync")

INVASION = {"at": 15, "place": {"n": 3, "learner": "mine.py:Mine"}}
SWEEP = [
    {"name": "bare", "organisms": False, "mechanisms": [], "events": []},
    {"name": "plain", "mechanisms": []},
    {"name": "bayes", "organisms.learners": "bayes", "events": []},
    {"name": "dry", "mechanisms": "mine.py:Drought"},
    {"name": "invaded", "events": [INVASION]},
]
TOOLS = {
    "pandas": lambda folder: pd.read_parquet(folder),
    "polars": lambda folder: pl.read_parquet(f"{folder}/*.parquet").to_pandas(),
    "duckdb": lambda folder: duckdb.read_parquet(f"{folder}/*.parquet").df(),
}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The batch `new`, and `grown`, which got its last variants later."""
    home = tmp_path_factory.mktemp("tools")
    (home / "mine.py").write_text(LEARNER)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        run_here("grown", TINY | {"sweep": SWEEP[1:2]})
        run_here("grown", TINY | {"sweep": SWEEP[1:3]})
        run_here("new", TINY | {"sweep": SWEEP})
    return home


def assert_whole(found, expected):
    """The same rows, by how many values each column has and what its numbers add up to."""
    stored = [name for name in expected if name in found or name.startswith("gene_")]
    assert set(stored) == set(found)
    assert found[stored].count().to_dict() == expected[stored].count().to_dict()
    numbers = expected[stored].select_dtypes("number").columns
    sums = (each[numbers].astype(float).sum().to_dict() for each in (found, expected))
    assert next(sums) == pytest.approx(next(sums))


def test_every_table_of_a_new_folder(home):
    results = alife.load(home / "new")
    owners = {name.split("_")[1] for name in results.lives.filter(regex="^gene_")}
    assert {"bayes", "Mine", "Drought"} <= owners
    for table, read in product(PLAIN_TABLES, TOOLS.values()):
        assert_whole(read(home / "new" / table), results[table])


def test_a_folder_that_was_extended_with_a_new_learner(home):
    """As docs/reference/folders.md says to."""
    parts, expected = home / "grown/lives/*.parquet", alife.load(home / "grown").lives
    files = sorted(parts.parent.glob(parts.name))
    assert_whole(pd.concat(map(pd.read_parquet, files)), expected)
    assert_whole(pl.concat(map(pl.read_parquet, files), how="diagonal").to_pandas(), expected)
    assert_whole(duckdb.read_parquet(str(parts), union_by_name=True).df(), expected)


def test_an_export_has_the_genes_of_an_invader_that_the_first_run_never_met(workdir, monkeypatch):
    def do(runner, job, *rest, do=Runner.do):
        is_lost = (job.run, job.first_step) == ("tiny-r0", 10)
        return Failure("lost") if is_lost else do(runner, job, *rest)

    monkeypatch.setattr(Runner, "do", do)
    invasion = {"at": 12, "place": {"learner": "bayes"}}
    with pytest.raises(alife.AlifeError, match="1 of the runs"):
        run_here("out", TINY | {"steps": 14, "replicates": 2, "events": [invasion]})
    command("export out lives --out lives.csv")
    assert pd.read_csv("lives.csv")["gene_bayes_daring"].notna().any()


def test_alife_gives_a_run_only_its_own_genes(home):
    runs = alife.load(home / "new").runs.set_index("variant")["run"]
    plain, invaded = (alife.load(home / "new", runs[each]).lives for each in ("plain", "invaded"))
    assert "gene_Mine_rate" not in plain
    assert invaded["gene_Mine_rate"].notna().equals(invaded["learner"] == "Mine")
    assert invaded["gene_Mine_rate"].notna().any()
