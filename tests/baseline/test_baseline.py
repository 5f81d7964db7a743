"""A seed gives the same numbers for as long as the laws have the same version."""

import pytest
from baseline.cases import CASES
from baseline.record import other_worlds, recorded

from alife.store.formats import LAWS_VERSION


def test_the_baseline_is_of_these_laws():
    assert recorded()["laws"] == LAWS_VERSION, "run `make baseline`"


@pytest.mark.parametrize("name", CASES)
def test_a_case_gives_the_recorded_numbers(workdir, name):
    assert CASES[name]() == recorded()["cases"][name], "if meant, raise LAWS_VERSION"


def test_another_world_is_recorded_only_under_other_laws():
    old = {"laws": 7, "cases": {"a": {"field": "1", "bands": "1"}}}
    assert other_worlds(old, {"laws": 7, "cases": {"a": {"field": "2", "bands": "2"}}}) == ["a"]
    assert other_worlds(old, {"laws": 8, "cases": {"a": {"field": "2", "bands": "2"}}}) == []
    assert other_worlds(old, {"laws": 7, "cases": {"a": {"field": "1", "bands": "2"}}}) == []
