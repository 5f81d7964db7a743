import base64
import math

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from alife import InputError
from alife.automaton.rules.hensel import shapes
from alife.automaton.rules.notation import (
    UNBOUNDED,
    Bounds,
    parse_bounds,
    parse_rule,
    split_bounds,
    to_map,
    to_text,
)
from alife.automaton.rules.table import Rule

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
tables = st.binary(min_size=512, max_size=512).map(lambda data: Rule(bytes(b & 1 for b in data)))


def next_state(rule, block):
    return rule.table[int(block.replace(" ", ""), 2)]


@pytest.mark.parametrize(
    "text", ["B3/S23", "b3/s23", "S23/B3", "B3S23", "23/3", " B3 / S32 ", "B3_S23", "Life"]
)
def test_spellings_of_life(text):
    assert parse_rule(text) == Rule.counting({3}, {2, 3}, "moore")


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("/2", "B2/S"),
        ("B36/23", "B36/S23"),
        ("36/S23", "B36/S23"),
        ("23/B36", "B36/S23"),
        ("S23/36", "B36/S23"),
        ("B234", "B234/S"),
        ("1/1", "B1/S1"),
        ("134/23", "B23/S134"),
        ("1357/1357", "B1357/S1357"),
        ("12345678/12345678", "B12345678/S12345678"),
        ("H:S34/B2", "B2/S34H"),
        ("V:23/2", "B2/S23V"),
        ("12/2-a", "B2ceikn/S1ce2"),
    ],
)
def test_notations_agree(text, same):
    assert to_text(parse_rule(text)) == to_text(parse_rule(same))


def test_suffixes_ignore_the_right_cells():
    assert next_state(parse_rule("B2/SH"), "100 000 001") == 1
    assert next_state(parse_rule("B2/SH"), "001 000 100") == 0
    assert next_state(parse_rule("B2/SV"), "111 000 111") == 1


@pytest.mark.parametrize("cells", ["NW N NE W C E SW S SE", "NW N W C E S SE", "N W C E S"])
def test_the_order_of_a_map_s_bits(cells):
    """A table that copies one bit of its index must copy that cell."""
    n_entries = 2 ** len(cells.split())
    for bit, cell in enumerate(reversed(cells.split())):
        table = int("".join(str(index >> bit & 1) for index in range(n_entries)), 2)
        rule = parse_rule("MAP" + base64.b64encode(table.to_bytes(n_entries // 8)).decode())
        place = ["SE", "S", "SW", "E", "C", "W", "NE", "N", "NW"].index(cell)
        assert list(rule.table) == [block >> place & 1 for block in range(512)]


def test_letters_select_shapes():
    assert next_state(parse_rule("B2a/S"), "110 000 000") == 1
    assert next_state(parse_rule("B2a/S"), "101 000 000") == 0
    assert next_state(parse_rule("B/S7c"), "011 111 111") == 1
    assert next_state(parse_rule("B/S7-c"), "011 111 111") == 0


@pytest.mark.parametrize("count", range(9))
def test_the_shapes_share_out_every_arrangement(count):
    found = [each for shape in shapes(count).values() for each in shape]
    assert len(found) == len(set(found)) == math.comb(8, count)
    assert {each.bit_count() for each in found} == {count}


@seeded
@given(tables)
def test_any_table_survives_as_text(rule):
    assert parse_rule(to_map(rule)) == parse_rule(to_map(rule) + "==") == rule
    assert parse_rule(to_text(rule)) == rule


@pytest.mark.parametrize("text", ["B36/S23", "B2/S34H", "B2/S23V", "B2-a/S12", "B3/S23-a4ei6"])
def test_the_shortest_notation_is_chosen(text):
    assert to_text(parse_rule(to_map(parse_rule(text)))) == text


def test_bare_counts_count_the_neighbourhood_of_the_field():
    assert parse_rule("B2/S34", "triangular") == parse_rule("B2/S34H")
    assert parse_rule("B2/S3", "von-neumann") == parse_rule("B2/S3V")


@pytest.mark.parametrize("text", ["B2/S3V", "B2/S3H", to_map(parse_rule("B2/S3H")), "MAPAAAB/g"])
def test_a_band_takes_any_table_that_fits(text):
    assert parse_rule(text, "triangular") == parse_rule(text, "moore")


@pytest.mark.parametrize(
    ("text", "neighbourhood", "message"),
    [
        ("B2a/S", "triangular", "outside the triangular neighbourhood.*NE and SW"),
        (to_map(parse_rule("Life")), "triangular", "outside the triangular"),
        ("B2/S3H", "von-neumann", "the corners"),
        ("B7/S", "triangular", "only 6"),
        ("B5/SV", "moore", "only 4"),
        ("B9/S", "moore", "only 8"),
        ("B1a/S", "moore", 'no shape "a". After 1 write c, e'),
        ("B2a/SH", "moore", "Drop the H"),
        ("B2o/S2m34H", "moore", "hexagonal rule with letters"),
        ("345/2/4", "moore", "multi-state"),
        ("B2/S/C3", "moore", "Generations"),
        ("LifeHistory", "moore", "is a multi-state rule"),
        ("R5,C0,M1,S34..58,B34..45,NM", "moore", "Larger than Life"),
        ("23B3", "moore", "like B3/S23"),
        ("B3/S2-4", "moore", "like B3/S23"),
        ("B3/B2", "moore", "like B3/S23"),
        ("MAPabc", "moore", "has 3 characters"),
        ("B3/S23:T9,9", "moore", "bounded grid"),
        ("", "moore", "like B3/S23"),
        ("1" * 512, "moore", "rule file"),
    ],
)
def test_refusals_name_the_cause(text, neighbourhood, message):
    with pytest.raises(InputError, match=message):
        parse_rule(text, neighbourhood)


@settings(seeded, max_examples=500)
@given(st.text("BSbs0123456789/_-:HVMAPaceiz=+, ²٣İ\n", max_size=12))
@example("MAP" + "é" * 6)
def test_any_text_is_a_rule_or_is_refused(text):
    try:
        rule = parse_rule(text)
    except InputError as error:
        assert str(error).isprintable()
    else:
        assert parse_rule(to_text(rule)) == rule


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("B3/S23", UNBOUNDED),
        ("B3/S23:T0,0", UNBOUNDED),
        ("B3/S23:P30,20", Bounds(30, 20)),
        ("H:34/2:t20", Bounds(20, 20, wraps=True)),
        ("B3/S23:T0,8", Bounds(0, 8, wraps=True)),
    ],
)
def test_bounds(text, bounds):
    assert parse_bounds(split_bounds(text)[1]) == bounds


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("K10*,10", "Klein bottle"),
        ("C10,10", "cross-surface"),
        ("S10", "sphere"),
        ("T30+5,20", "shifted torus"),
        ("P-3", "not a bounded grid"),
    ],
)
def test_other_grids_are_refused_by_name(text, name):
    with pytest.raises(InputError, match=name):
        parse_bounds(text)
