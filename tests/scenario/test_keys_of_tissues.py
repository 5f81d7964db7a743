"""Roles, substances and a chain are refused if they are misplaced, or taken out to no effect."""

import pytest

import alife

ROLES, SUBSTANCES = "organisms.tissues.roles", "organisms.tissues.substances"
ROOTED = {
    ROLES: {"fin": {"thrust": 4}, "root": {"takes": "nitrate"}},
    SUBSTANCES: {"nitrate": {"inflow": 0.1}},
}


@pytest.mark.parametrize("key", ["roles", "substances", "chain"])
@pytest.mark.parametrize("above", ["", "organisms."])
def test_a_misplaced_key_is_pointed_to_its_place(above, key, tmp_path):
    (path := tmp_path / "s.yaml").write_text(f"steps: 5\n{above}{key}: true\n")
    with pytest.raises(alife.InputError, match=rf"s.yaml:2: {above}{key}: .*tissues\.{key}\.$"):
        alife.load_scenario(path)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({f"{ROLES}.fni": False}, 'no role "fni" to take out. Did you mean "fin"'),
        ({f"{SUBSTANCES}.nitrat": "off"}, 'no substance "nitrat" .* Did you mean "nitrate"'),
        ({"sweep": {f"{ROLES}.fni": [False]}}, 'no role "fni"'),
        ({"sweep": [{"name": "a", "organisms.tissues": {"roles": {"fni": False}}}]}, '"fni"'),
    ],
)
def test_taking_out_what_is_not_there_is_refused(changes, message):
    with pytest.raises(alife.InputError, match=message):
        alife.load_scenario(ROOTED, changes)


def test_that_refusal_gives_the_line(tmp_path):
    (path := tmp_path / "s.yaml").write_text("organisms:\n  tissues:\n    roles: {fin: false}\n")
    with pytest.raises(alife.InputError, match=rf"s.yaml:3: {ROLES}.fin has no effect.*Leave it"):
        alife.load_scenario(path)


@pytest.mark.parametrize("prepare", [dict, alife.load_scenario])
def test_what_is_inherited_can_be_taken_out(prepare):
    changes = {f"{ROLES}.Root": False, f"{SUBSTANCES}.nitrate": False, f"{ROLES}.fin.hard": False}
    tissues = alife.load_scenario(prepare(ROOTED), changes).organisms.tissues
    assert [*tissues.roles, *tissues.substances] == ["fin"]


def test_a_variant_can_do_without_a_role_that_only_another_has():
    sweep = {f"{ROLES}.fin": [False, {"thrust": 4}]}
    assert alife.load_scenario({"organisms.tissues": True, "sweep": sweep}).sweep


def test_a_scenario_that_has_loaded_loads_again():
    loaded = alife.load_scenario(
        ROOTED, {f"{ROLES}.fin": False, "sweep": {f"{ROLES}.fin": [False]}}
    )
    assert alife.load_scenario(loaded) == loaded
