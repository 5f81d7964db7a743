"""Writing a genome, and the keys that tissues and species refuse."""

from pathlib import Path

import pytest
from folders import command
from hypothesis import given, settings
from hypothesis import strategies as st
from twins import genome as twin
from worlds import hexagon, small, small_tissues

import alife
from alife.organisms.genome.packing import genome_rules, genome_text, rule_number, rule_text
from alife.organisms.genome.tissues import Tissues
from alife.organisms.roles.table import USUAL_ROLES

pytestmark = pytest.mark.usefixtures("workdir")

MOST_ROLES = {"chain": {"length": 48}, "roles": {name: {"kinds": 2} for name in "abcdefz"}}


@st.composite
def rules_and_tables(draw):
    keys = draw(
        st.sampled_from([{}, {"chain": True}, {"roles": {"fin": {}, "any_": {}}}, MOST_ROLES])
    )
    table = Tissues.model_validate(keys).role_table
    roles, kinds = st.sampled_from(table.names), {role.name: role.kinds for role in table.rows}
    rule = twin.Rule(
        draw(st.frozensets(roles, min_size=1)),
        draw(st.frozensets(st.integers(0, 6), min_size=1)),
        draw(st.sampled_from(twin.TESTS)),
        draw(roles),
        draw(roles | st.sampled_from(twin.GROWTH)),
        draw(st.integers(0, 47)),
        draw(st.integers(0, 63)),
    )
    return rule.tidied(kinds), kinds, table


@settings(max_examples=300)
@given(rules_and_tables())
def test_any_rule_goes_to_text_and_back(drawn):
    rule, kinds, table = drawn
    text = rule_text(rule.number(kinds), table)
    assert (rule_number(text, table), twin.read(text, kinds)) == (rule.number(kinds), [rule])


WORDS = [*twin.ACTIONS, *twin.TESTS[1:], "with", "where", "would touch", "any cell", "->", "or"]
WORDS += ["at most"]


@settings(max_examples=300)
@given(st.lists(st.sampled_from([*WORDS, *"0279-,;#\n"]), max_size=7).map(" ".join))
def test_any_words_are_read_or_refused(text):
    try:
        rules = genome_rules(text, USUAL_ROLES)
    except alife.InputError as error:
        assert str(error).startswith('the rule "')
    else:
        assert genome_rules(genome_text(rules, USUAL_ROLES), USUAL_ROLES) == rules


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("PLAIN  With 0–3 => Mouth2", "plain with 0-3 own neighbours -> mouth 2"),
        ("not beside shell, leaf or plain → shell 1", "plain or leaf, not beside shell -> shell"),
        ("with 1, 2, 5 neighbors --> leaf", "any cell with 1-2 or 5 own neighbours -> leaf"),
        ("->leaf At Most 2", "any cell -> leaf, at most 2"),
        ("-> grow; # a note\r\n\twith 0-6 -> leaf", "anywhere -> grow\nany cell -> leaf"),
    ],
)
def test_other_spellings(given, meant):
    assert small_tissues({"organisms.tissues.genome": given}).organisms.tissues.genome == meant


MISTAKES = {
    "plain -> mouht": 'Did you mean "mouth"',
    "plian -> leaf": 'Did you mean "plain"',
    "beside shel -> leaf": 'Did you mean "shell"',
    "plain leaf": "needs one `->`",
    "plain -> leaf -> mouth": "needs one `->`",
    "with 7 -> leaf": "from 0 to 6",
    "with 4-2 -> leaf": "lower first",
    "with 12 -> leaf": "no condition",
    "plain -> leaf 2": "leaf has no kinds. These roles have: mouth, shell",
    "plain -> gland 2": "Add organisms.tissues.chain",
    "beside mouth 2 -> leaf": "a kind only after",
    "besides mouth -> leaf": "no condition",
    "plain -> leaf, at most 0": "from 1 to 63",
    "plain -> leaf, at least 2": "cannot end in",
    "anywhere -> grow, at most 2": "only a role can have",
    "plain -> mouth 5": "from 1 to 4",
    "plain -> grow": "yet to join",
    "where 1 would touch -> leaf": "is for growth",
    "beside leaf, beside mouth -> shell": "two rules",
}


@pytest.mark.parametrize("rule", MISTAKES)
def test_a_bad_rule_gets_its_fix(rule):
    with pytest.raises(alife.InputError, match=f'the rule "{rule}": .*{MISTAKES[rule]}'):
        small_tissues({"organisms.tissues.genome": rule})


SECTION, BAD = "organisms:\n  tissues:\n    genome:", "plain -> mouht"
PLACE = "organisms: {tissues: true}\nevents:\n  - at: 1\n    place:\n      n: 1\n      genome:"


@pytest.mark.parametrize(
    "text",
    [
        f"{SECTION} {BAD}",
        f"{SECTION} |\n      -> leaf\n\n      # a note\n      {BAD}\n      -> shell\n",
        f"{SECTION} |-  # one rule\n      {BAD}\n",
        f"{SECTION} |\r\n      -> leaf\r\n      {BAD}\r\n",
        f'{SECTION} "-> leaf\\n-> leaf\\n{BAD}"\n',
        f"{SECTION}\n      - any cell -> leaf\n      - {BAD}\n",
        f"{PLACE} |\n        -> leaf\n        {BAD}\n",
        f"{PLACE}\n        - any cell -> leaf\n        - {BAD}\n",
    ],
)
def test_a_bad_rule_gets_its_file_and_line(text):
    Path("s.yaml").write_bytes(text.encode())
    line = 1 + text[: text.index(BAD)].count("\n")
    with pytest.raises(alife.InputError, match=rf's.yaml:{line}: .*genome.*{BAD}.*mean "mouth"'):
        alife.load_scenario("s.yaml")


def test_a_rule_on_the_command_line(capsys):
    line = "run eden --dry-run --set 'organisms.tissues.genome=with 1, 2 -> leaf; {}'"
    command(line.format("plain -> mouth"))
    command(line.format(BAD), code=2)
    assert 'Did you mean "mouth"' in " ".join(capsys.readouterr().err.split())


def test_a_bad_rule_in_place_changes_nothing():
    world = alife.World(small_tissues({"start.founders": 0}))
    with pytest.raises(alife.InputError, match=f'genome.*{BAD}.*mean "mouth"'):
        world.place(hexagon(4, 4), genome=f"-> leaf\n{BAD}")
    assert not world.agents
    with pytest.raises(alife.InputError, match=r"Set organisms\.tissues"):
        small({"start.founders": 0}).place(hexagon(4, 4), genome="-> leaf")


@pytest.mark.parametrize("given", [0, 5, True, {}, {"plain": "leaf"}, [["-> leaf"]]])
def test_what_is_no_text_is_refused(given):
    with pytest.raises(alife.InputError, match="expected a rule like"):
        alife.load_scenario({"organisms": {"tissues": {"genome": given}}})


SENSELESS = {
    "organisms.armour": (3, "shells are"),
    "organisms.compact_light": (1, "leaves are"),
    "organisms.energy.bite": (9, "a bite gives"),
}


@pytest.mark.parametrize("key", SENSELESS)
def test_a_key_that_would_do_nothing_is_refused_however_it_comes(key):
    (value, reason), world = SENSELESS[key], alife.World(small_tissues())
    world.save("world.npz")
    for attempt in (
        lambda: small_tissues({key: value}),
        lambda: small_tissues({"sweep": {key: [value]}}),
        lambda: alife.World(small_tissues({"events": [{"at": 3, "set": {key: value}}]})),
        lambda: alife.World(alife.load_scenario({"start": {"from": "world.npz"}}, {key: value})),
        lambda: world.change({key: value}),
        lambda: world.fork({key: value}),
    ):
        with pytest.raises(alife.InputError, match=reason):
            attempt()


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"organisms.body_rule": True}, "the genome says"),
        ({"species": False}, "need species"),
        ({"organisms": False}, "has no organisms"),
        ({"events": [{"at": 1, "set": {"organisms.tissues": False}}]}, "from the start or never"),
        ({"events": [{"at": 1, "set": {"organisms.tissues.genome": "-> leaf"}}]}, "of their own"),
        ({"events": [{"at": 1, "set": {"species.distance": 3}}]}, "in one way from the start"),
    ],
)
def test_other_refusals(keys, reason):
    with pytest.raises(alife.InputError, match=reason):
        alife.World(small_tissues(keys))


@pytest.mark.parametrize(
    "changes", [{"organisms.merging": "species"}, {"organisms.tissues.kin": 1}]
)
def test_a_world_without_tissues_gains_neither(changes):
    world = small()
    for attempt in (world.change, world.fork):
        with pytest.raises(alife.InputError, match="from the start or never"):
            attempt(changes)
