"""Upgrade the scenarios that formats 1 to 3 stored to format 4.

Those formats left some defaults out, so they are written in here as they were then. And digits in a
key were always a position in a list. Today a name wins over a position, so a position that a name
would hide is written `@1`.

This file is frozen: it says what old data means, whatever the defaults are today.
"""

from typing import Any

Json = dict[str, Any]

_LISTS = ("climate.", "geography.regions.", "mechanisms.", "organisms.learners.")

_LEARNERS: Json = {
    "bayes": {"noise": 2.0, "daring": 0.3, "drift": 0.0},
    "genetic": {
        "variation": 0.2,
        "forgetting": 0.08,
        "generation": 6.0,
        "elite": 0.0,
        "crossover": 1.0,
    },
    "analogy": {"softness": 10.0, "curiosity": 1.0, "span": 1e30, "reach": 40.0, "kernel": 1.0},
    "rules": {"doubt": 2.5, "curiosity": 1.0, "span": 200.0, "conditions": 1.0},
    "gradient": {
        "rate": 0.01,
        "curiosity": 1.0,
        "settling": 10.0,
        "span": 30000.0,
        "inner_rate": 1.0,
        "hidden_layer": 1.0,
    },
    "process": {
        "change": 0.02,
        "foresight": 0.8,
        "drift": 2e-06,
        "unlikely": 0.15,
        "hidden_state": 1.0,
    },
    "market": {
        "variation": 0.2,
        "forgetting": 0.08,
        "generation": 6.0,
        "elite": 0.0,
        "crossover": 1.0,
        "price": 0.2,
        "caution": 0.5,
        "trade": 1.0,
    },
    "clan": {
        "shared_memory": 1.0,
        "softness": 10.0,
        "curiosity": 1.0,
        "span": 1e30,
        "reach": 40.0,
        "kernel": 1.0,
    },
    "regulation": {
        "doubt": 4.0,
        "leeway": 0.05,
        "foresight": 0.8,
        "span": 200.0,
        "law_span": 8000.0,
        "conditions": 1.0,
        "rulebook": 1.0,
    },
    "ecology": {
        "care": 0.5,
        "rate": 0.002,
        "foresight": 0.8,
        "curiosity": 0.02,
        "span": 30000.0,
        "inner_rate": 1.0,
        "famine": 0.0,
    },
    "master": {
        "products": 0.032,
        "tests": 0.032,
        "tolerance": 0.17,
        "scepticism": 0.3,
        "foresight": 0.095,
        "rate": 0.32,
        "settling": 0.032,
        "drift": 0.017,
        "curiosity": 0.022,
        "daring": 0.17,
        "trust": 0.032,
        "imitation": 0.032,
    },
    "drift": {"pull": 0.5},
    "greedy": {"prey": 3.0, "beyond": 0.25, "fear": 3.0},
    "oracle": {"beyond": 0.0, "leave": 0.0},
}
_MECHANISMS: Json = {
    "plague": {
        "outbreak": 0.005,
        "contagion": 0.1,
        "recovery": 0.1,
        "cost": 1.0,
        "price": 0.2,
        "resistance": 0.2,
    },
    "thermal": {"base": 10.0, "per_light": 10.0, "cost": 0.002, "preferred": 15.0},
    "scent": {"spread": 0.5, "decay": 0.1, "strength": 2.0, "cost": 0.02},
    "gifts": {"cost": 0.5, "benefit": 3.0, "shuffle": 0.0, "tag": 1.0},
}
_SCENARIO: Json = {
    "geography": None,
    "seasons": None,
    "species": None,
    "mechanisms": [],
    "files": {},
    "events": [],
}
_SECTIONS: Json = {
    "world": {"projection": "equirectangular", "regrowth": 1.0},
    "start": {
        "specimens": [],
        "pens": False,
        "from": None,
        "variant": None,
        "step": 0,
        "hold": [],
        "learners": [],
    },
    "log": {"lives": True, "latitude_bins": 30, "follow": 0, "crossings": False},
    "checkpoint": {"keep": False},
}
_ORGANISMS: Json = {
    **dict.fromkeys(("body_rule", "mind", "tissues", "food", "reference")),
    **dict.fromkeys(("level_mutation", "lifespan", "armour", "compact_light")),
    "senses": [],
    "fixed": [],
}
_TISSUES: Json = {"limits": 0.0, "shade": None, "chain": None, "substances": {}, "roles": {}}
_SPECIES = {"distance": 6.0, "lasting": 200, "members": 20}
_GEOGRAPHY: Json = {"map": None, "regions": [], "light": None, "spores": None, "placement": "auto"}
_REGION: Json = {
    **dict.fromkeys(("value", "circle", "rule", "spores", "light")),
    "colour": False,
    "cells": [],
    "move": 1.0,
    "rock": False,
}
_EVENT: Json = {"before_log": False, "erase": [], "draw": []}
_ACTIONS: Json = {
    "kill": {"region": None},
    "place": dict.fromkeys(("body_rule", "mind_level", "genome", "region", "specimen")),
}


def with_old_defaults(stored: Json) -> Json:
    """Return a scenario of formats 1 to 3 with every key spelled out."""
    scenario = _filled(_SCENARIO | stored, _SECTIONS)
    scenario["events"] = [_filled(_EVENT | event, _ACTIONS) for event in scenario["events"]]
    scenario["mechanisms"] = [
        entry | {"settings": _MECHANISMS.get(entry["name"], {}) | entry["settings"]}
        for entry in scenario["mechanisms"]
    ]
    if scenario["geography"] is not None:
        geography = _GEOGRAPHY | scenario["geography"]
        regions = [_REGION | region for region in geography["regions"]]
        scenario["geography"] = geography | {"regions": regions}
    if scenario["organisms"]:
        organisms = scenario["organisms"] = _filled(
            _ORGANISMS | scenario["organisms"], {"tissues": _TISSUES}
        )
        given = organisms["settings"]
        organisms["settings"] = given | {
            name: usual | given.get(name, {}) for name, usual in _LEARNERS.items()
        }
        if organisms["tissues"] or organisms["merging"] == "species":
            scenario["species"] = scenario["species"] or dict(_SPECIES)
    return scenario


def _filled(keys: Json, defaults: Json) -> Json:
    """Return an old scenario or event with missing defaults added to the sections that it uses.

    `defaults` gives them by section. A section that is absent or switched off is left alone.
    """
    return keys | {name: usual | keys[name] for name, usual in defaults.items() if keys.get(name)}


def header_with_positions(header: Json) -> Json:
    """Upgrade an old checkpoint's header, so that numbers in its keys still mean list positions.

    In the keys of its `changes` and `ramps`, a position such as `1` becomes `@1` if it would now be
    read as the name of an entry in that list.
    """
    return header | {
        part: {_key(key, header["scenario"]): value for key, value in header[part].items()}
        for part in ("changes", "ramps")
    }


def scenario_with_positions(scenario: Json) -> Json:
    """Upgrade an old scenario, so that numbers in its dotted keys still mean list positions.

    In events and `start.hold`, a position such as `1` becomes `@1` if it would now be read as the
    name of an entry in that list.
    """
    events = [event | {"set": _nested(event["set"], scenario)} for event in scenario["events"]]
    hold = [_key(key, scenario) for key in scenario["start"]["hold"]]
    return scenario | {"events": events, "start": scenario["start"] | {"hold": hold}}


def _nested(keys: Any, scenario: Json, above: str = "") -> Any:
    """Upgrade the nested keys that an old event sets, so that numbers still mean list positions.

    A position such as `1` becomes `@1` if it would now be read as the name of an entry.
    """
    if not isinstance(keys, dict):
        return keys
    if above in _LISTS:
        return {_key(above + part, scenario)[len(above) :]: each for part, each in keys.items()}
    return {part: _nested(each, scenario, f"{above}{part}.") for part, each in keys.items()}


def _key(key: str, scenario: Json) -> str:
    """Upgrade one dotted key of an old scenario, so that its number still means a list position.

    `climate.1.light` becomes `climate.@1.light` if some band is named "1".
    """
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
