"""The pages of keys, log tables and settings leave nothing out, and what they say is allowed is."""

import re

import pytest

import alife
from alife.logs.tables import TABLES
from alife.scenario.keys.code import LEARNERS, MECHANISMS
from alife.settings import defaults
from docs.generate import REFERENCE

# These hold a rival, whose keys are under `organisms.learners`, a specimen, or alife's own notes.
DESCRIBED_ELSEWHERE = (
    *("start.learners.", "organisms.reference.", "events.place.learner."),
    *("start.specimens.", "events.place.specimen.", "formulas."),
)


def rows_of(page):
    """Return the other cells of each row of a page's tables, by its heading and its first cell."""
    rows, heading = {}, ""
    for line in (REFERENCE / page).read_text("utf-8").splitlines():
        if line.startswith("#"):
            heading = line.lstrip("# ")
        elif found := re.match(r"\| \[?`(\w+)`\S* \|(.*)\|$", line):
            rows[heading, found[1]] = [cell.strip() for cell in found[2].split("|")]
    return rows


def keys_on_the_page():
    dotted = {f"{heading}.{name}": cells for (heading, name), cells in rows_of("keys.md").items()}
    return {k.removeprefix("The top level.").replace(".N.", "."): v for k, v in dotted.items()}


def keys_in(node, definitions, prefix=""):
    """Yield every dotted key of a JSON schema, with nothing in the place of a list's entry."""
    if "$ref" in node:
        node = definitions[node["$ref"].rpartition("/")[2]]
    for name, inner in node.get("properties", {}).items():
        yield prefix + name
        yield from keys_in(inner, definitions, f"{prefix}{name}.")
    for inner in (*node.get("anyOf", ()), node.get("items"), node.get("additionalProperties")):
        if isinstance(inner, dict):
            yield from keys_in(inner, definitions, prefix)


def test_every_key_of_the_schema_is_on_the_page():
    schema = alife.Scenario.model_json_schema()
    keys = {*keys_in(schema, schema["$defs"])}
    assert {"start.from", "events.place.genome", "organisms.tissues.roles.thrust"} <= keys
    of_rivals = {key.replace("reference", "learners") for key in keys if ".reference." in key}
    wanted = {key for key in keys | of_rivals if not key.startswith(DESCRIBED_ELSEWHERE)}
    assert wanted | {"extends", "inherit_sweep"} <= keys_on_the_page().keys()


@pytest.mark.parametrize("design", ["sample", "search", "replicates"])
def test_the_keys_of_a_design_are_those_that_its_error_offers(design):
    with pytest.raises(alife.InputError, match="Choose from") as refusal:
        alife.load_scenario({design: {"zzz": 1}})
    offered = str(refusal.value).partition("Choose from: ")[2].rstrip(".").split(", ")
    assert offered == [name for heading, name in rows_of("keys.md") if heading == design]


@pytest.mark.parametrize(
    "key",
    ["organisms.prey_gap", "organisms.armour", "organisms.tissues.prey_above", "seasons.period"],
)
def test_a_range_on_the_page_is_the_one_that_is_enforced(key):
    ends = re.search(r"from (\S+) to ([\w.]+)", keys_on_the_page()[key][1]).groups()
    low, high = (int(float(end)) for end in ends)
    for inside, outside in ((low, low - 1), (high, high + 1)):
        alife.load_scenario({}, {key: inside})
        with pytest.raises(alife.InputError, match="must be"):
            alife.load_scenario({}, {key: outside})


def test_every_column_has_a_meaning():
    explained = {row for row, cells in rows_of("tables.md").items() if cells[-1]}
    assert {(name, each) for name, table in TABLES.items() for each in table.columns} <= explained


@pytest.mark.parametrize("name", [*LEARNERS, *MECHANISMS])
def test_every_setting_has_its_default_and_a_meaning(name):
    assert f"\n## {name}\n" in (REFERENCE / "settings.md").read_text("utf-8")
    rows = rows_of("settings.md")
    for setting, value in defaults(name).items():
        default, *_, meaning = rows[name, setting]
        assert float(default.strip("`").replace("true", "1")) == value
        assert meaning.endswith(".")
