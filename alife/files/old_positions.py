"""The keys that formats 1 to 3 stored, in which digits were always a position in a list.

Today a name wins over a position, so a position that a name would hide is written `@1`.
This file is frozen: it says what old data means.
"""

from typing import Any

Json = dict[str, Any]

_LISTS = ("climate.", "geography.regions.", "mechanisms.", "organisms.learners.")


def header_with_positions(header: Json) -> Json:
    """Return a checkpoint's header whose changes and ramps reach the entries that they did."""
    return header | {
        part: {_key(key, header["scenario"]): value for key, value in header[part].items()}
        for part in ("changes", "ramps")
    }


def scenario_with_positions(scenario: Json) -> Json:
    """Return a whole scenario whose events and `start.hold` reach the entries that they did."""
    events = [event | {"set": _nested(event["set"], scenario)} for event in scenario["events"]]
    hold = [_key(key, scenario) for key in scenario["start"]["hold"]]
    return scenario | {"events": events, "start": scenario["start"] | {"hold": hold}}


def _nested(keys: Any, scenario: Json, above: str = "") -> Any:
    if not isinstance(keys, dict):
        return keys
    if above in _LISTS:
        return {_key(above + part, scenario)[len(above) :]: each for part, each in keys.items()}
    return {part: _nested(each, scenario, f"{above}{part}.") for part, each in keys.items()}


def _key(key: str, scenario: Json) -> str:
    for prefix in _LISTS:
        position, dot, rest = key[len(prefix) :].partition(".")
        if key.lower().startswith(prefix) and position.isdigit():
            entries: Any = scenario
            for section in prefix.split(".")[:-1]:
                entries = entries[section]
            names = [f"{entry.get('label') or entry['name']}." for entry in entries]
            while any(name.startswith(f"{position}.") for name in names):
                position = f"@{position}"
            return prefix + position + dot + rest
    return key
