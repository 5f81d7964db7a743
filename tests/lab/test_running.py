import re
import shutil
import subprocess

import numpy as np
import pytest

from alife import InputError, lab
from alife.automaton.patterns import pattern as limits
from alife.automaton.rules.hensel import shapes
from alife.automaton.rules.notation import to_map

needs_golly = pytest.mark.skipif(not shutil.which("bgolly"), reason="bgolly is not installed")


def random_rule(rng, first, last):
    """`first` and `last` are the next states for an all-dead and an all-live block."""
    return lab.Rule(bytes([first, *rng.integers(2, size=510).tolist(), last]))


def naive_step(cells, rule, wraps):
    padded = np.pad(cells, 1, "wrap" if wraps else "constant").astype(int)
    after = np.zeros_like(cells)
    for row, column in np.ndindex(cells.shape):
        block = padded[row : row + 3, column : column + 3]
        after[row, column] = rule.table[int("".join(map(str, block.flat)), 2)]
    return after


@pytest.mark.parametrize("grid", "PT")
@pytest.mark.parametrize("size", [(1, 1), (2, 5), (7, 6), (3, 66)])
@pytest.mark.parametrize("b0", [0, 1])
def test_a_bounded_grid_takes_the_table_literally(grid, size, b0):
    rng, (height, width) = np.random.default_rng(size), size
    rule, cells = random_rule(rng, b0, 1), rng.random(size) < 0.5
    corner = -(width // 2), -(height // 2)
    start = lab.Pattern(cells, f"{to_map(rule)}:{grid}{width},{height}", corner)
    for _ in range(5):
        cells = naive_step(cells, rule, grid == "T")
    assert lab.run(start, 5) == lab.Pattern(cells, corner=corner)


def test_the_field_keeps_up_with_the_speed_of_light():
    start = lab.Pattern([[1]], "B12345678/S012345678", (0, 0))
    assert lab.run(start, 300) == lab.Pattern(np.ones((601, 601)), corner=(-300, -300))


def test_the_field_follows_a_glider():
    glider = lab.load_pattern("glider")
    assert lab.run(glider, 4000) == lab.shifted(glider, 1000, 1000)


def test_growth_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_AREA", 10_000)
    with pytest.raises(InputError, match=r"by generation .* over the limit"):
        lab.run(lab.load_pattern("gosper-gun"), 10**12)


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("B3/S23:P2,2", "does not lie within its 2 x 2 grid"),
        ("B3/S23:T999999999999,5", "over the limit"),
        ("B3/S23:K9*,9", "Klein bottle"),
        ("B03/S23:T0,9", "Bound both sides"),
    ],
)
def test_refusals(rule, message):
    with pytest.raises(InputError, match=message):
        lab.run(lab.load_pattern("glider", rule), 1)


def assert_golly_agrees(pattern, steps, folder, name="in.rle"):
    path = folder / name
    lab.write_pattern(pattern, path)
    # Golly must get the rule as it was typed, not as alife would spell it.
    path.write_text(re.sub("rule = .*", f"rule = {pattern.rule}", path.read_text()))
    command = ["bgolly", "-q", "-q", "-m", str(steps), "-o", folder / "out.rle", path]
    subprocess.run(command, check=True, capture_output=True)
    expected = lab.load_pattern(folder / "out.rle")
    assert expected.population
    assert np.array_equal(lab.run(pattern, steps).cells, expected.cells)


def soup(rng, rule):
    return lab.Pattern(rng.random((12, 14)) < 0.5, rule)


@needs_golly
@pytest.mark.parametrize("seed", range(40))
def test_random_tables_agree_with_golly(seed, tmp_path):
    rng = np.random.default_rng(seed)
    rule = random_rule(rng, seed % 2, seed // 2 % 2)  # with and without B0 and S8
    assert_golly_agrees(soup(rng, to_map(rule)), 40 + seed % 3, tmp_path)


@needs_golly
@pytest.mark.parametrize("seed", range(12))
def test_random_hensel_rules_agree_with_golly(seed, tmp_path):
    rng = np.random.default_rng(seed)

    def half():
        letters = ("".join(rng.permutation(list(shapes(n)))[:3]) for n in range(2, 7))
        return "".join(f"{n}{rng.choice(['', '-'])}{some}" for n, some in enumerate(letters, 2))

    rule = f"B1{rng.choice(['c', 'e'])}{half()}/S{half()}7{rng.choice(['c', 'e'])}"
    assert_golly_agrees(soup(rng, rule), 20, tmp_path)


@needs_golly
@pytest.mark.parametrize(
    "rule",
    [
        *("1/1", "134/23", "1357/1357", "12345678/12345678", "B24/S35H", "B13/S024V"),
        *("B36/23", "36/S23", "23/B36", "S23/36", "/B2", "B2/34H", "B2-a/12", "36B/23S", "B36-S23"),
        *("S23-B36", "23S/36", "B34/34:T20,", "B2/S:T,15", "B36/S23:T"),
        *("B013/S2H", "B01/S4V", "B0123478/S01234678", "MAPW3k9Qg"),
        *("B34/S34:T20,17", "B34/S34:P21,16", "B2/S:T0,15", "B2/S:P17,0", "B24/S35H:T16,16"),
    ],
)
def test_notations_and_grids_agree_with_golly(rule, tmp_path):
    """Not the 22-character MAP: bgolly 3.3 reads that mirrored, with NW for S and N for SE."""
    assert_golly_agrees(soup(np.random.default_rng(1), rule), 45, tmp_path)


@needs_golly
@pytest.mark.parametrize(
    ("name", "rule"), [("in.lif", "B36/S23"), ("in_106.lif", None), ("in.cells", None)]
)
def test_golly_reads_what_is_written(name, rule, tmp_path):
    assert_golly_agrees(soup(np.random.default_rng(2), rule), 10, tmp_path, name)


@needs_golly
@pytest.mark.parametrize(
    "rows",
    [
        "7k12h@!\nOO.O\n.OOO\nO",
        "-4k-9h@!\n3.2O\n\n12O.O\n! between rows\n2.3O",
        "2j3l@\n3O\n5k@!\n.4O",
        ".O\n2O10.3O\n.2O",
    ],
)
def test_offset_lines_and_counts_are_read_as_golly_reads_them(rows, tmp_path):
    path = tmp_path / "in.rle"
    path.write_text(f"! A few cells\n{rows}\n")
    subprocess.run(["bgolly", "-m", "0", "-o", tmp_path / "out.rle", path], check=True)
    expected = lab.load_pattern(tmp_path / "out.rle")
    assert expected.population
    assert np.array_equal(lab.load_pattern(path).cells, expected.cells)
