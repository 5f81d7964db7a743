import shutil
import sys
from unittest import mock

import pandas as pd
import pyarrow.parquet as pq
import pytest
from folders import run_here, tiny

import alife
from alife.logs.tables import LOG_TABLES, TABLES
from alife.results.reading import parquet
from alife.results.reading.reader import Reader
from alife.store import parts
from alife.store.parts import arrow_copy
from alife.store.writer import Writer

LABELS = ["run", "scenario", "variant", "replicate", "climate.equator.light"]


@pytest.mark.parametrize("table", TABLES)
def test_the_columns_are_those_that_are_declared(sweep, table):
    frame, declared = alife.load(sweep)[table], TABLES[table]
    columns = [name for name in frame if not name.startswith(("gene_greedy_", "gene_plague_"))]
    own = [name for name in declared.columns if name not in LABELS]
    genes = [name for name in declared.gene_columns if name.islower()]  # the others are patterns
    assert columns == LABELS + own + genes
    assert not frame.duplicated(["run", *TABLES[table].keys]).any()


def test_rows_carry_their_own_run_s_labels(sweep):
    results = alife.load(sweep)
    assert list(results.runs["climate.equator.light"]) == [9] * 6 + [0] * 6
    assert list(results.runs["seed"]) == [1, 2, 3, 4, 5, 6] * 2
    labels = results.bands[LABELS].drop_duplicates().to_numpy().tolist()
    assert labels == results.runs[LABELS].to_numpy().tolist()
    light = results.bands.query("band == 'equator'").groupby("climate.equator.light")["in_light"]
    assert light.sum()[9] > 10 * light.sum()[0]


def test_bands_are_ordered_north_to_south(sweep):
    results, names = alife.load(sweep), [band.name for band in tiny().climate]
    for column in (results.bands["band"], results.levels["band"], results.lives["death_band"]):
        assert column.cat.ordered and list(column.cat.categories) == names


@pytest.mark.parametrize(
    ("steps", "expected"), [(8, [8]), ([0, 22, 3], [0, 22]), (slice(16, 22), [16, 20]), (5, [])]
)
def test_a_part_is_read_without_the_rest(sweep, workdir, steps, expected):
    whole = alife.load(sweep).bands
    chosen = whole["run"].iloc[-1]
    for path in shutil.copytree(sweep, workdir / "out").glob("*/*.parquet"):
        if not path.name.startswith(chosen):
            path.write_bytes(b"reading this would fail")
    part = alife.load("out", runs=chosen, steps=steps, columns="births").bands
    assert list(part) == [*LABELS, "step", "band", "births"]
    wanted = whole[(whole["run"] == chosen) & whole["step"].isin(expected)]
    assert part.to_numpy().tolist() == wanted[list(part)].to_numpy().tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"runs": "nobody"}, 'has no run "nobody"'),
        ({"runs": 0}, 'has no run "0"'),
        ({"columns": "organism"}, 'Did you mean "organisms"'),
        ({"steps": "last"}, "whole numbers"),
        ({"steps": slice(-3, None)}, "from 0 up"),
    ],
)
def test_a_bad_choice(sweep, options, message):
    with pytest.raises(alife.InputError, match=message):
        alife.load(sweep, **options)


def test_swept_keys_do_not_hide_the_logs_own_columns(mixed):
    results = alife.load(mixed)
    runs = results.runs.query("replicate == 1").set_index("variant")
    assert list(runs["sweep.organisms"]) == [True, True, False, True]
    assert list(runs.loc["marching", ["sweep.seed", "seed", "sweep.steps"]]) == [5, 6, 9]
    assert runs["organisms"]["base"] > 0 and pd.isna(runs["organisms"]["bare"])
    assert list(runs.loc["extinct", ["status", "organisms"]]) == ["finished", 0]
    assert results.bands["organisms"].max() > 1


@pytest.mark.parametrize("steps", [None, slice(4, 9)])
def test_tables_are_the_same_however_their_parts_are_shared_out(mixed, monkeypatch, steps):
    at_once = alife.load(mixed, steps=steps)
    expected = {table: at_once[table] for table in TABLES}
    monkeypatch.setattr(parquet, "BYTES_FOR_A_THREAD", 1000)
    monkeypatch.setattr(parquet, "BYTES_AT_A_TIME", 20_000)
    in_shares = alife.load(mixed, steps=steps)
    for table in TABLES:
        pd.testing.assert_frame_equal(in_shares[table], expected[table], check_exact=True)


def test_short_and_long_parts_of_a_table_have_one_schema(workdir, monkeypatch):
    pond = {"name": "pond", "circle": {"radius": 50}}
    tissues = {"chain": True, "genome": "any cell -> gland 1, at most 1"}
    scenario = tiny(
        {"organisms.tissues": tissues, "geography.regions": [pond]}
    )  # fills every table
    short = run_here("short", scenario)
    monkeypatch.setattr(parts, "FEW_ROWS", 0)
    long = run_here("long", scenario)
    for table in LOG_TABLES:
        one, other = (min((each.folder / table).iterdir()) for each in (short, long))
        assert one.read_bytes() != other.read_bytes()
        assert pq.read_table(one).equals(pq.read_table(other))


def test_a_gene_is_null_in_variants_without_it(mixed):
    lives = alife.load(mixed).lives
    (gene,) = lives.filter(like="heading")
    assert lives[gene].notna().equals(lives["variant"] == "marching")


@pytest.mark.parametrize(("n_commits", "last_step"), [(0, None), (2, 20)])
def test_an_unfinished_batch(workdir, n_commits, last_step):
    commits = iter([Writer.commit] * n_commits + [mock.Mock(side_effect=KeyboardInterrupt)])
    stopping = mock.patch.object(Writer, "commit", lambda *given: next(commits)(*given))
    with stopping, pytest.raises(KeyboardInterrupt):
        run_here("out", tiny({"replicates": 2}))
    results = alife.load("out")
    assert list(results.runs["status"]) == ["unfinished" if n_commits else "waiting", "waiting"]
    assert max(results.bands["step"], default=None) == last_step
    assert results.ages.empty and results.lives["died"].notna().all()
    with pytest.raises(alife.InputError, match="no finished run"):
        alife.compare(results)
    from alife.figures.report import report_page
    from alife.results.request import ask

    assert "No run has finished yet" in report_page(ask(Reader(results.folder)))


def test_arrow_keeps_no_hold_on_the_bytes_that_it_reads():
    content = bytes(range(100))
    holders = sys.getrefcount(content)
    buffer = arrow_copy(content)
    assert sys.getrefcount(content) == holders and buffer.to_pybytes() == content


@pytest.mark.parametrize("steps", [8, [0, 20], slice(4, 22)])
def test_a_field_outside_the_chosen_steps_is_refused(sweep, steps):
    part = alife.load(sweep, steps=steps)
    for use in (part.field, lambda: part.plot("map"), lambda: part.plot("forms")):
        with pytest.raises(alife.InputError, match=r"field at step 22.*results.world"):
            use()


@pytest.mark.parametrize("steps", [22, [0, 22], slice(20, None)])
def test_a_field_among_the_chosen_steps(sweep, steps):
    assert (alife.load(sweep, steps=steps).field().owners == alife.load(sweep).field().owners).all()


def test_a_gene_column_that_no_part_has_is_refused(mixed):
    with pytest.raises(alife.InputError, match=r'column "gene_wilingness".*gene_willingness'):
        alife.load(mixed, columns="gene_wilingness")
    runs = alife.load(mixed).runs.groupby("variant")["run"].first()
    (own, *_) = alife.load(mixed, runs["base"]).lives.filter(like="gene_greedy")
    assert own in alife.load(mixed, columns=own).lives
    assert own not in alife.load(mixed, runs["marching"], columns=own).lives
