import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from alife import InputError
from alife.automaton.patterns.files import (
    format_pattern,
    parse_pattern,
    read_pattern,
    write_pattern,
)
from alife.automaton.patterns.pattern import Pattern
from alife.automaton.rules.notation import parse_rule, split_bounds

FORMATS = ["rle", "life105", "life106", "plaintext", "picture"]
RULES = [None, "23/36", "B2/S34H", "B2-a/S12", "MAPAAAB/g", "B3/S23:T300,200", "B0/S"]
GLIDER = Pattern(np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]]))

patterns = st.builds(
    Pattern,
    cells=arrays(np.bool_, st.tuples(st.integers(0, 9), st.sampled_from([0, 1, 2, 3, 9, 170]))),
    rule=st.sampled_from(RULES),
    corner=st.none() | st.tuples(st.integers(-99, 99), st.integers(-99, 99)),
    generation=st.integers(0, 3),
    name=st.text(max_size=8),
    comments=st.lists(st.text(max_size=8) | st.just("Rule: B2/S"), max_size=2).map(tuple),
)


def meaning(rule):
    rule, bounds = split_bounds(rule or "B3/S23")
    return parse_rule(rule), bounds


@pytest.mark.filterwarnings("ignore:.*no live cells")
@pytest.mark.parametrize("format", FORMATS)
@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(pattern=patterns)
def test_every_format_survives_a_write_and_a_read(format, pattern):
    back = parse_pattern(format_pattern(pattern, format))
    assert np.array_equal(back.cells, pattern.cells)
    assert meaning(back.rule) == meaning(pattern.rule)
    if pattern.rule or format not in ("plaintext", "picture"):
        assert back.generation == pattern.generation
        assert pattern.corner is None or back == pattern


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.RLE", "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n"),
        ("g.lif", "#Life 1.05\n#N\n#P -1 -1\n.*\n..*\n***\n"),
        ("g_106.lif", "#Life 1.06\n0 -1\n1 0\n-1 1\n0 1\n1 1\n"),
        ("g.cells", ".O.\n..O\nOOO\n"),
        ("g.txt", "010\n001\n111\n"),
    ],
)
def test_the_name_chooses_the_format(tmp_path, name, text):
    write_pattern(GLIDER, tmp_path / name)
    assert (tmp_path / name).read_text() == text


@pytest.mark.parametrize("name", ["g.rle", "g.lif", "g_106.lif", "g.cells"])
def test_credit_is_carried_over(tmp_path, name):
    write_pattern(
        Pattern(GLIDER.cells, name="Ünï", author="Guy", comments=("$a$",)), tmp_path / name
    )
    back = read_pattern(tmp_path / name)
    assert (back.name, back.author, back.comments) == ("Ünï", "Guy", ("$a$",))


@pytest.mark.parametrize(("format", "limit"), [("rle", 70), ("life105", 80)])
def test_lines_stay_within_the_format_s_limit(format, limit):
    pattern = Pattern(np.random.default_rng(0).random((3, 400)) < 0.5)
    assert max(map(len, format_pattern(pattern, format).splitlines())) <= limit


def test_an_unknown_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"End it with \.rle"):
        write_pattern(GLIDER, tmp_path / "g.doc")


def test_a_pattern_is_cropped_and_keeps_its_place():
    pattern = Pattern(np.pad(GLIDER.cells, ((1, 2), (3, 4))), corner=(10, 20))
    assert pattern.box == (13, 21, 16, 24)
    assert pattern != GLIDER


def test_the_formats_need_no_compiler():
    code = (
        "import sys, alife.automaton.patterns.files, alife.automaton.rules.files;"
        "print(*{'numba', 'mesa', 'alife.lab'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
