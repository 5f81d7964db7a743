from collections import Counter

import numpy as np
import pytest
from scipy import ndimage

from alife import InputError, lab
from alife.lab.breeding import MEDIAN, tally

A, B = (
    lab.Rule(bytes(row)) for row in np.random.default_rng(0).integers(2, size=(2, 512)).tolist()
)


def inheritance(child):
    """How often each pair of parents' states gave each state."""
    return Counter(zip(A.table, B.table, child.table, strict=True))


@pytest.mark.parametrize(("how", "state"), [("and", 0), ("or", 1), ("xor", 1)])
def test_crossing_by_an_operation(how, state):
    expected = {(0, 0, 0), (1, 1, 1), (0, 1, state), (1, 0, state)}
    assert set(inheritance(lab.cross(A, B, how))) == expected


def test_crossing_by_a_seeded_coin():
    child = lab.cross(A, B, seed=1)
    assert child == lab.cross(A, B, seed=1) != lab.cross(A, B, seed=2)
    found = inheritance(child)
    assert found[0, 0, 1] == found[1, 1, 0] == 0
    assert all(found[a, 1 - a, state] > 35 for a in (0, 1) for state in (0, 1))  # 64 expected


def test_the_tally_predicts_the_engine():
    noisy, clean = np.random.default_rng(1).random((2, 40, 70)) < 0.5
    counts = tally(noisy, clean)
    predicted = sum(counts[block, 1 - state] for block, state in enumerate(A.table))
    assert predicted == (lab.apply_rule(A, noisy) != clean).sum()


def median_filter(cells):
    return ndimage.median_filter(cells.astype(np.uint8), 3, mode="constant").astype(bool)


def test_the_median_rule_is_a_median_filter():
    cells = np.random.default_rng(2).random((30, 30)) < 0.5
    twice = median_filter(median_filter(cells))
    assert np.array_equal(lab.apply_rule(lab.load_rule(MEDIAN), cells, steps=2), twice)


def fewest_wrong(noisy, clean):
    """Under the best one-step table, each 3 x 3 block takes its commoner true state."""
    weights = 2 ** np.arange(9).reshape(3, 3)
    blocks = ndimage.correlate(noisy.astype(int), weights, mode="constant")
    return np.minimum(*(np.bincount(blocks[part], minlength=512) for part in (clean, ~clean))).sum()


@pytest.mark.parametrize("given_noisy", [False, True])
def test_a_bred_rule_cleans_a_page_that_it_has_not_seen(given_noisy):
    page = lab.sample_page(21)
    bred = lab.breed(page, lab.add_noise(page, 0.05, 22) if given_noisy else None, seed=23)
    clean = lab.sample_page(24)
    noisy = lab.add_noise(clean, 0.05, 25)
    wrong = (lab.apply_rule(bred.rule, noisy) != clean).sum()
    assert (noisy != clean).mean() == pytest.approx(0.05, abs=0.001)
    assert wrong <= (noisy != clean).sum() / 2
    assert wrong < (median_filter(noisy) != clean).sum()
    assert wrong <= 1.05 * fewest_wrong(noisy, clean)
    assert bred.history[0] > 1.3 * bred.after  # so it was breeding that did it, not a parent


def test_the_figures_are_those_of_the_page_and_the_seed_decides_the_rule():
    clean = lab.sample_page(1, width=300, height=200)
    noisy = lab.add_noise(clean)
    bred, again, other = (lab.breed(clean, noisy, generations=20, seed=n) for n in (1, 1, 2))
    assert bred == again and bred.rule != other.rule
    pages = noisy, median_filter(noisy), lab.apply_rule(bred.rule, noisy)
    assert [bred.before, bred.median, bred.after] == [(each != clean).mean() for each in pages]
    assert bred.best_possible == fewest_wrong(noisy, clean) / clean.size


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"clean": np.eye(4), "noisy": np.eye(5)}, "5 x 5 pixels and the clean one 4 x 4"),
        ({"clean": np.zeros((4, 4))}, "all light"),
        ({"clean": 255 * np.eye(4)}, "read_image"),
        ({"clean": np.eye(4), "noise": 5}, "5% is 0.05"),
        ({"clean": np.eye(4), "noise": float("nan")}, "from 0 to 0.5"),
    ],
)
def test_refusals(arguments, message):
    with pytest.raises(InputError, match=message):
        lab.breed(**arguments)
