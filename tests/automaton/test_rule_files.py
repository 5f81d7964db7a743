import random

import pytest

from alife import InputError
from alife.automaton.rules.files import format_rule, load_rule, read_rule_file, write_rule
from alife.automaton.rules.notation import parse_rule
from alife.automaton.rules.table import Rule

RULE = Rule(bytes(random.Random(1).choices((0, 1), k=512)))
DIGITS = format_rule(RULE)


@pytest.mark.parametrize(
    ("bit", "block"),
    list(
        enumerate(
            [
                "000 010 000",  # centre
                "100 000 000",  # NW, and on round the ring
                "010 000 000",
                "001 000 000",
                "000 001 000",
                "000 000 001",
                "000 000 010",
                "000 000 100",
                "000 100 000",
            ]
        )
    ),
)
def test_the_order_of_the_bits(bit, block):
    digits = "".join("1" if index == 256 >> bit else "0" for index in range(512))
    assert load_rule(digits).table.index(1) == int(block.replace(" ", ""), 2)


@pytest.mark.parametrize("format", ["digits", "map", "short"])
def test_a_rule_survives_a_write_and_a_read(tmp_path, format):
    write_rule(RULE, tmp_path / "a.rule", format)
    assert read_rule_file(tmp_path / "a.rule") == load_rule(str(tmp_path / "a.rule")) == RULE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_an_editor_saves_it(tmp_path, encoding):
    rows = [" ".join(DIGITS[start : start + 32]) for start in range(0, 512, 32)]
    (tmp_path / "a").write_bytes(("\r\n".join(rows) + "\r\n").encode(encoding))
    assert read_rule_file(tmp_path / "a") == RULE


def test_any_file_is_a_rule_only_when_asked(tmp_path):
    path = tmp_path / "poem"
    path.write_text(DIGITS.replace("0", "b").replace("1", "a") + " and more")
    assert load_rule(path, any_file=True) == RULE
    with pytest.raises(InputError, match="--any-file"):
        load_rule(path)


@pytest.mark.parametrize(
    ("text", "any_file", "message"),
    [
        ("", False, "this has 0"),
        (DIGITS[1:], False, "this has 511"),
        (DIGITS + "0", False, "this has 513"),
        (DIGITS[:100] + "\n2" + DIGITS[101:], False, 'a.rule:2: .* not "2"'),
        ("@RULE WireWorld", False, "not supported"),
        ("short", True, "has 5"),
        ("0" * 70_000, False, "over the limit"),
    ],
    ids=range(7),
)
def test_refusals(tmp_path, text, any_file, message):
    (tmp_path / "a.rule").write_text(text)
    with pytest.raises(InputError, match=message):
        load_rule(tmp_path / "a.rule", any_file)


def test_text_is_a_notation_unless_it_looks_like_a_file():
    assert load_rule("23/3") == parse_rule("Life")
    with pytest.raises(InputError, match="no such file"):
        load_rule("missing.rule")
