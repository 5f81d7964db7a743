import gzip
import random
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from alife import InputError
from alife.automaton.patterns.common import draw_rows
from alife.automaton.patterns.files import format_pattern, parse_pattern, read_pattern
from alife.automaton.patterns.pattern import Pattern

GLIDER = ".O. ..O OOO"


def drawn(pattern):
    return " ".join(draw_rows(pattern.cells, ".", "O"))


@pytest.fixture
def read(tmp_path):
    def read(content, rule=None):
        path = tmp_path / "p.lif"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_pattern(path, rule)

    return read


GLIDERS = {
    "rle": "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n",
    "rle, no header": "bo$2bo$3o!",
    "rle, no end": "x=3,y=3\nbob$2bo$3o",
    "rle, wrong size": "x = 1, y = 999999999999\n2$3bo$4bo$2b3o4b3$!",
    "rle, other letters": "x = 3, y = 3\n.A$bbx$yoo!",
    "rle, capitals": "X = 3, Y = 3\nBO$2BO$3O!",
    "rle, spaces": "x = 3, y = 3\n b o $ 2b\n#C aside\no$ 3 o !",
    "rle, text after the end": "x=3,y=3, color=(0,9,0)\nbo$2bo$3o! Mine\nx=1,y=1\nQ!\n[[ ZOOM 2 ]]",
    "rle, count split over lines": "x=0,y=0\n1\n0bo$11bo$9b3o!",
    "rle, on one line": "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!",
    "rle, under a 1.05 heading": "#Life 1.05\n#P 1 1\nbo$2bo$3o!",
    "1.05": "#Life 1.05 \n#D hello\n#N\n#P -1 -1\n.* \n\n..*\n***\n",
    "1.05, blocks": "#Life 1.05\n#P -1 1\n***\n#P 0 -1\n*\n.*",
    "1.05, bare #P": "#Life 1.05\n#P\n.*\n..*\n***",
    "1.05, no heading": "#Cno space\n#P 1 2\n.*\n..*\n***",
    "1.06": "#Life 1.06\n#D hello\n#N\n0 -1\n1\t0\n-1 1\n0 1\n+1 1\n1 1\n\x1a",
    "1.06, spaced heading": "# Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n\n",
    "1.06, no heading": "1 0\n2 1\n0 2\n1 2\n2 2",
    "plaintext": "!Name: Glider\n!\n.O\n..O\nOOO\n",
    "plaintext, stars": "!Glider\n.*\n..*\n***",
    "plaintext, lower case": ".o.\n..o\nooo",
    "plaintext, hashes": ".#.\n..#\n###",
    "plaintext, spaces for dots": " O\n  O\nOOO",
    "plaintext, indented and spaced": "  . O .\n  . . O\n  O O O",
    "picture": "010\n001\n111\n",
    "picture, ragged": "01\n001\n111",
    "picture, spaced": "0 1 0\n\n0 0 1\n\n1 1 1",
    "picture, from a spreadsheet": ";1;\n;;1\n1;1;1",
    "picture, tabs and blanks": "\t1\t\n\t\t1\n1\t1\t1",
    "picture, a Python list": "[\n [0, 1, 0],\n [0, 0, 1],\n [1, 1, 1],\n]",
}


@pytest.mark.parametrize("text", GLIDERS.values(), ids=GLIDERS)
def test_ways_to_write_a_glider(read, text):
    assert drawn(read(text)) == GLIDER


@pytest.mark.parametrize("name", ["rle", "1.05", "1.06", "plaintext", "picture"])
def test_ways_to_save_a_file(read, name):
    text = GLIDERS[name]
    saved = [
        text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
        text.encode("utf-8-sig"),
        text.encode("utf-16"),
        b"#C caf\xe9 \x96\n" + text.encode(),
        gzip.compress(text.encode()),
    ]
    assert [drawn(read(content)) for content in saved] == [GLIDER] * len(saved)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("!x\nO\n\nO", "O . O"),
        ("#Life 1.05\n#P 0 0\n*\n\n.\n*", "O . O"),
        ("o3$o!", "O . . O"),
        ("oo$$bo!", "OO .. .O"),
        ("1,1\n,\n1,", "OO .. O."),
        ("1 1\n1 1", "OO OO"),
        ("#Life 1.06\n0 1\n1 1", "OO"),
        ("#Life 1.06\n10 10\n11 10", "OO"),
    ],
)
def test_rows_and_blank_lines(read, text, rows):
    assert drawn(read(text)) == rows


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("x = 1, y = 1\no!", None),
        ("#r 23/36\nx = 1, y = 1\no!", "23/36"),
        ("#R 5 5\nx = 1, y = 1\no!", None),
        ("#N 23/36\no!", None),
        ("x=1,y=1,rule=B3/S23:P10,20, color=(1,2,3)\no!", "B3/S23:P10,20"),
        ("x = 1, y = 1, rule = H:S34/B2\no!", "H:S34/B2"),
        ("#Life 1.05\n#R 236/3\n#P\n*", "236/3"),
        ("#Life 1.05\n#N\n#P\n*", "B3/S23"),
        ("#Life 1.06\n#R B234\n0 0", "B234"),
        ("!Rule: B36/S23\nO", "B36/S23"),
        ("!Rule: keep it small\nO", None),
    ],
)
def test_the_rule(read, text, rule):
    assert read(text).rule == rule


@pytest.mark.parametrize(
    ("text", "corner", "generation"),
    [
        ("#CXRLE Pos=-4,7 Gen=94\nx = 2, y = 2\n$bo!", (-3, 8), 94),
        ("x = 5, y = 3, rule = B3/S23:P10,10\nbo!", (-1, -1), 0),
        ("x = 50, y = 3, rule = B3/S23:P10,10\nbo!", (-4, -5), 0),
        ("#Life 1.05\n#P 3 -2\n.\n.*", (4, -1), 0),
    ],
)
def test_the_place_and_time(read, text, corner, generation):
    assert (read(text).corner, read(text).generation) == (corner, generation)


def test_another_rule_replaces_even_an_unsupported_one(read):
    assert read("x = 1, y = 1, rule = LifeHistory\nA!", rule="B3/S23").rule == "B3/S23"


@pytest.mark.parametrize("text", ["x = 0, y = 0\nb!", "#Life 1.06\n", "000", "!Nothing\n..."])
def test_an_empty_pattern_is_not_read_in_silence(read, text):
    with pytest.warns(UserWarning, match="no live cells"):
        assert read(text).cells.shape == (0, 0)


REFUSALS = {
    "no cells in it": "",
    "only comments": "#C nothing here",
    "p.lif:1: no cells follow": "x = 3, y = 3\n",
    "not the start of a pattern": "Dear diary",
    "p.lif:1: .* not the start": b"o\x1a\x00\xff",
    '"999999999999" is over the limit': "x = 1, y = 1\n999999999999o!",
    "run count .* over the limit": "o999999999999$o!",
    r'"9+\.\.\." is over': "9" * 5000 + "o!",
    "pattern is over the limit": "99999b" * 9 + "o!",
    "90,002 x 90,001 cells, over": "o90000$90001bo!",
    "1,000,000,000,000 x 1 cells": "#Life 1.06\n0 0\n999999999999 0",
    "2,000,000 lines": "\n" * 2_000_001 + "o!",
    "names a rule more than 100 times": "#r 23/3\n" * 101 + "o!",
    'p.lif:3: "2O3" is not a row of cells': "! cut short\n4k4h@!\n2O3",
    'run count "999999999" is over': "4k4h@!\n999999999O",
    'p.lif:3: "0" has no meaning in plaintext': "!zeros for Os\n.O.\n0.O",
    "p.lif:1: .* may be decimal commas": "0,0;1,0;0,0\n1,0;1,0;1,0",
    "p.lif:1: .* a row to a line": "[0,1,0; 0,0,1; 1,1,1]",
    "p.lif:2: .* is a spreadsheet's error": "0,1,0\n#N/A,0,1\n1,1,1",
    'p.lif:2: "." has no meaning in a picture': "0.0,1.0,0.0\n0.0,0.5,1.0",
    "macrocell": "[M2] (golly 4.0)\n#R B3/S23\n.*$",
    "p.lif:1: .* not a bounded grid": "!Rule: B3/S23:P$,0\nOOO",
    "MCell": "#MCell 4.20\n#L 3A",
    "p.lif:1: .*Generations": "x = 1, y = 1, rule = 345/2/4\nA!",
    'p.lif:3: "B" is a cell of a multi-state': "x = 2, y = 2\nA$\nAB!",
    '"pA" is a cell': "x = 2, y = 2\npA!",
    'p.lif:2: "%" has no meaning in RLE': "x = 2, y = 2\no%o!",
    'p.lif:3: "7" has no meaning in Life 1.05': "#Life 1.05\n#P 0 0\n*7",
    'p.lif:2: "1.5 2" is not a position': "#Life 1.06\n1.5 2",
    'p.lif:2: "2" has no meaning in a picture': "010\n020",
    "coordinates or rows": "0 0\n0 1\n1 1",
    "may or may not be a cell": ".O O\nO..O",
    "several rows": "[[0, 1], [1, 1]]",
    "gzip file is damaged": gzip.compress(b"3o!")[:15],
}


@pytest.mark.parametrize("message", REFUSALS)
def test_refusals_name_the_cause(read, message):
    with pytest.raises(InputError, match=message):
        read(REFUSALS[message])


@pytest.mark.parametrize("format", ["rle", "life105", "plaintext", "picture"])
def test_a_crowded_pattern_is_read_in_little_memory(format):
    soup = Pattern(np.random.default_rng(1).random((700, 1000)) < 0.5)
    text = format_pattern(soup, format)
    tracemalloc.start()
    try:
        cells = parse_pattern(text).cells
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert np.array_equal(cells, soup.cells)
    assert peak < 20 * cells.size


def test_random_bytes_are_refused(read):
    for seed in range(200):
        with pytest.raises(InputError, match=r"p\.lif"):
            read(random.Random(seed).randbytes(300))


PIECES = [*"bo$!.*O01#-, \n\n\t:=²", "#P", "#R", "#r ", "#N", "99999", "rule=", ":T4,4", "x="]


@pytest.mark.filterwarnings("ignore:.*no live cells")
@settings(derandomize=True, deadline=None, database=None, max_examples=600)
@given(
    st.sampled_from(list(GLIDERS.values())),
    st.lists(st.tuples(st.integers(0, 60), st.integers(0, 4), st.sampled_from(PIECES)), max_size=4),
)
def test_a_damaged_file_is_refused_or_gives_a_sound_pattern(text, edits):
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    try:
        pattern = parse_pattern(text)
    except InputError as error:
        assert str(error).startswith("pattern") and str(error).isprintable()
    else:
        assert parse_pattern(format_pattern(pattern)) == pattern


@pytest.mark.parametrize("rows", ["9k1h@!\n.O\n..O\nOOO", "-1k-1h@!\n.*\n2.*\n3*", ".O\n2.O\n3O"])
def test_dblife_offsets_and_counts(read, rows):
    pattern = read(f"!Name: Walker\n{rows}\n")
    assert (drawn(pattern), pattern.name) == (GLIDER, "Walker")


@pytest.mark.parametrize("style", ["%.18e", "%.1f", "%.0E", "%d.", '"%d"'])
@pytest.mark.parametrize("delimiter", " ,")
def test_a_picture_saved_as_a_table_of_numbers(tmp_path, style, delimiter):
    np.savetxt(tmp_path / "p.csv", [[0, 1, 0], [0, 0, 1], [1, 1, 1]], style, delimiter)
    assert drawn(read_pattern(tmp_path / "p.csv")) == GLIDER
