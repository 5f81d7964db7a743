import csv
import io
import json

import pandas as pd
import pytest
from folders import PLAIN_TABLES

import alife
from alife.results import export
from alife.results.reading.reader import Reader


def text_of(pieces):
    return io.StringIO("".join(pieces), newline="")


@pytest.mark.parametrize("table", PLAIN_TABLES)
def test_a_table_survives_as_csv(mixed, table, monkeypatch):
    monkeypatch.setattr(export, "ROWS_AT_A_TIME", 100)
    results = Reader(mixed)
    read = pd.read_csv(text_of(export.as_csv(results, table)))
    expected = pd.read_csv(io.StringIO(alife.load(mixed)[table].to_csv(index=False)))
    assert len(read) > 0
    pd.testing.assert_frame_equal(read, expected)


def test_no_cell_is_a_formula(hostile):
    results = Reader(hostile)
    cells = {
        cell
        for table in ("runs", "bands", "lives")
        for row in csv.reader(text_of(export.as_csv(results, table)))
        for cell in row
    }
    assert {"'=1+1", "'-2+3", "a\n@b", "<script>"} <= cells
    numbers = [float(cell) for cell in cells if cell.startswith(("=", "+", "-", "@"))]
    assert max(numbers) < 0


@pytest.mark.parametrize("first_parents", [False, True])
def test_the_phylogeny(sweep, first_parents):
    results = Reader(sweep, Reader(sweep).runs["run"][0])
    rows = list(csv.DictReader(text_of(export.phylogeny(results, first_parents))))
    assert list(rows[0])[:4] == ["id", "ancestor_list", "origin_time", "destruction_time"]
    assert {"founded", "divided", "merged"} <= set(results.read("lives", None)["origin"])
    for row, life in zip(rows, results.read("lives", None).itertuples(), strict=True):
        parents = [each for each in (life.parent, life.other_parent) if pd.notna(each)]
        listed = json.dumps(parents[: 1 if first_parents else 2], separators=",:", default=int)
        assert row["ancestor_list"] == (listed if parents else "[none]")
        assert (row["id"], row["origin_time"]) == (str(life.id), str(life.born))
        assert row["destruction_time"] == ("inf" if pd.isna(life.died) else str(life.died))


def test_what_cannot_be_exported(mixed):
    with pytest.raises(alife.InputError, match="Choose one, like --run"):
        next(export.phylogeny(Reader(mixed), False))
    bare = Reader(mixed, Reader(mixed).runs.query("variant == 'bare'")["run"].iloc[0])
    for pieces in (export.phylogeny(bare, False), export.as_csv(bare, "levels")):
        with pytest.raises(alife.InputError, match="no organisms"):
            next(pieces)
