"""The colours of learners and species."""

import pytest

from alife.scenario.keys.code import LEARNERS
from alife.world.pictures import palette


def test_a_built_in_learner_has_its_colour_in_any_company():
    together = palette.of_learners(["mine", *LEARNERS])
    assert len(set(together.values())) == len(LEARNERS) + 1
    for name in LEARNERS:
        assert palette.of_learners([name])[name] == together[name]
        assert palette.of_learners([f"frozen {name}"])[f"frozen {name}"] == together[name]


@pytest.mark.parametrize(
    ("colours_of", "n"), [(palette.of_learners, 64), (palette.of_species_together, 2000)]
)
def test_colours_differ_and_newcomers_change_none(colours_of, n):
    names = ["bayes", "frozen bayes", *map(str, range(n - 2))]
    colours = colours_of(names)
    assert len(set(colours.values())) == n
    assert colours_of(names[:20]).items() <= colours.items()


def test_more_learners_than_colours_use_them_again():
    assert set(palette.of_learners(map(str, range(200))).values()) == set(palette.LEARNERS)


def test_species_have_the_strong_colours_first_and_their_own_if_it_is_free():
    colours = palette.of_species_together(map(str, range(len(palette.SPECIES))))
    assert set(colours.values()) == set(palette.SPECIES)
    assert colours["0"] == palette.of_species("0")
