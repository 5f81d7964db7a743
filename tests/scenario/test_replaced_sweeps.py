"""A sweep or sample that takes the place of an inherited one is warned of."""

import pytest

import alife
from alife.scenario.loading import shipped_names

pytestmark = pytest.mark.filterwarnings("error:.*replaces the one")

OWN = {"organisms.maturity": [3, 9]}
SAMPLE = {"n": 2, "keys": {"world.noise": [0, 4]}}


@pytest.mark.parametrize("overrides", [{"sweep": OWN}, {"sweep.organisms.maturity": [3, 9]}])
def test_the_variants_that_are_lost_are_named(overrides):
    with pytest.warns(UserWarning, match="forage, reversal, cue, relay, commons.*--variant"):
        alife.load_scenario("trials", overrides)


def test_a_file_is_told_the_line_and_only_once(tmp_path):
    (tmp_path / "mine.yaml").write_text("extends: trials\nSweep: {world.noise: [0, 1]}\n")
    with pytest.warns(UserWarning, match=r"mine.yaml:2: this sweep replaces") as caught:
        alife.load_scenario(alife.load_scenario(tmp_path / "mine.yaml"))
    assert len(caught) == 1
    alife.load_scenario(tmp_path / "mine.yaml", {"sweep": False})


def test_a_sample_over_a_sample():
    with pytest.warns(UserWarning, match=r"this sample replaces .* \(world.noise\)"):
        alife.load_scenario({"sample": SAMPLE}, {"sample": {"n": 2, "keys": OWN}})


def test_two_dotted_sweeps_do_not_add_up():
    with pytest.warns(UserWarning, match="this sweep replaces"):
        alife.load_scenario("earth", {"sweep.world.noise": [0, 1], "sweep.world.rocks": [0, 1]})


@pytest.mark.parametrize(
    ("source", "overrides"),
    [
        ("trials", {"sweep": False}),
        ("trials", {"sweep": False, "sample": SAMPLE}),
        ({"extends": "trials", "sweep": "off"}, {"sweep": OWN}),
        ({"sweep": OWN}, {"sweep": OWN}),
        *((name, {}) for name in shipped_names()),
    ],
)
def test_no_warning_where_nothing_is_lost_unawares(source, overrides):
    alife.load_scenario(source, overrides)
