"""A swept key as a column of the logs: its name, and its value in one variant."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from alife.scenario.reading.layers import look_up
from alife.scenario.reading.named_files import relocate_files
from alife.scenario.schema.climates import preset
from alife.scenario.schema.scenario import Scenario
from alife.settings import unusual
from alife.values import flag_or_none, plain_key


def column_of(key: str) -> str:
    return ".".join(plain_key(part) for part in key.split("."))


def shown(scenario: Scenario, key: str, given: Any) -> Any:
    """A swept key's value as one cell of a table."""
    section = scenario.model_dump(include={column_of(key).partition(".")[0]})
    document = relocate_files(section, lambda path: Path(path).name)
    value = look_up(_with_specimens_named(document), key)
    if column_of(key) == "mechanisms":
        value = [each | {"settings": unusual(each["name"], each["settings"])} for each in value]
        if not any(each["settings"] for each in value):
            return " + ".join(each["label"] for each in value) or "none"
    if column_of(key) == "organisms.settings" and value:
        value = {name: unusual(name, settings) for name, settings in value.items()}
    if value is None and isinstance(given, str | bool) and flag_or_none(given) is False:
        return False
    if not isinstance(value, Mapping | list):
        return value
    if given is None and isinstance(value, Mapping):  # a section that another variant turns off
        return True
    if isinstance(given, str | bool):  # a preset's name, or `true` for a whole section
        return flag_or_none(given) or str(given).lower()
    if column_of(key) == "climate" and (name := _preset_name(scenario)):
        return name
    value = _without_blanks(value)
    is_arena = column_of(key) == "organisms.learners"
    if is_arena and all("label" in rival or len(rival) == 1 for rival in value):
        return " vs ".join(rival.get("label", rival["name"]) for rival in value)
    return json.dumps(value, ensure_ascii=False)


def spell_out_false(cells: Sequence[dict[str, Any]]) -> None:
    """In a column of numbers, where it would pass for 0. `cells` has each variant's, by column."""
    numeric = {name for row in cells for name, value in row.items() if type(value) in (int, float)}
    for row in cells:
        row.update({name: "false" for name in numeric if row[name] is False})


def _preset_name(scenario: Scenario) -> str | None:
    bands = [band.model_dump() for band in scenario.climate]
    return next((name for name in ("earth", "barren", "lush") if preset(name) == bands), None)


def _with_specimens_named(node: Any) -> Any:
    if isinstance(node, Mapping):
        is_specimen = node.keys() >= {"format", "body"}
        return (
            node["name"] if is_specimen else {k: _with_specimens_named(v) for k, v in node.items()}
        )
    return [*map(_with_specimens_named, node)] if isinstance(node, list) else node


def _without_blanks(node: Any) -> Any:
    if isinstance(node, Mapping):
        return {key: _without_blanks(v) for key, v in node.items() if v not in (None, {}, [])}
    return [_without_blanks(item) for item in node] if isinstance(node, list) else node
