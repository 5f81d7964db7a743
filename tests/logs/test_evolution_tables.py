"""`genes` and `forms` against what `lives` and the field say of the survivors."""

import numpy as np
import pandas as pd
import pytest
from twins.lattice import neighbours

import alife

FORM = ["level", "mind_level", "body_rule"]
SCENARIO = {
    "steps": 64,
    "world": {"width": 61, "height": 30},
    "start": {"founders": 20, "founder_levels": [1, 2, 3]},
    "organisms": {"body_rule": {"mutation": 0.4}, "mind": True, "mutation": 0.4},
    "mechanisms": ["plague"],
    "events": [{"at": 45, "place": {"n": 5, "level": 2, "learner": "gradient"}}],
    "log": {"organisms": True},
    "checkpoint": {"every": 30},
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    return alife.load(alife.run(SCENARIO, out=tmp_path_factory.mktemp("tables"), progress=False))


@pytest.fixture(scope="module")
def survivors(results):
    """With the band, size and own neighbours of each."""
    field, last = results.field(), results.organisms.query("step == 64").set_index("id")
    owners, lives = field.owners, results.lives[results.lives["died"].isna()].set_index("id")
    links = pd.Series(0, lives.index)
    for cell in zip(*np.nonzero(owners >= 0), strict=True):
        around = neighbours(owners.shape, "sphere", "triangular", cell)
        links[owners[cell]] += sum(owners[other] == owners[cell] for other in around)
    bands = results.bands["band"].cat.categories[field.band_of_row[last["row"]]]
    return lives.assign(band=bands, size=last["size"], links=links)


def test_forms(results, survivors):
    logged = results.forms.query("step == 64")
    assert len(logged) > 30
    groups = dict(iter(survivors.groupby(["band", *FORM], observed=True)))
    for row in logged.itertuples():
        group = groups.pop((row.band, row.level, row.mind_level, row.body_rule))
        assert (row.organisms, row.size) == (len(group), group["size"].mean())
        assert row.compactness == group["links"].sum() / group["size"].sum()
    assert not groups
    totals = (table.groupby("step")["organisms"].sum() for table in (results.forms, results.bands))
    pd.testing.assert_series_equal(*totals)


def test_genes(results, survivors):
    logged = results.genes.query("step == 64")
    awake = survivors.filter(regex="^gene_").dropna(axis=1, how="all")
    assert {f"gene_{name}" for name in logged["gene"]} == set(awake)
    assert {"marker", "plague_resistance", "willingness"} < set(logged["gene"])
    for row in logged.itertuples():
        among = survivors if pd.isna(row.band) else survivors[survivors["band"] == row.band]
        values = among[f"gene_{row.gene}"].dropna().astype(float)
        assert (row.organisms, row.mean) == (len(values), pytest.approx(values.mean()))
        expected = np.quantile(values, [0.1, 0.5, 0.9], method="inverted_cdf")
        assert [row.low, row.median, row.high] == expected.tolist()
        markers = among["gene_marker"][values.index]
        assert row.marker == np.quantile(markers, 0.5, method="inverted_cdf")
    by_place = logged.groupby([logged["band"].isna(), "gene"], observed=True)["organisms"].sum()
    pd.testing.assert_series_equal(by_place[True], by_place[False])
