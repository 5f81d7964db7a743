"""Generate the page of scenario keys from the schema and the descriptions in it."""

from collections.abc import Iterator, Mapping
from typing import Any

from pydantic.fields import FieldInfo

from alife.organisms.roles.keys import RoleKeys
from alife.organisms.roles.table import Role
from alife.scenario.design.inherited import LOADING_KEYS
from alife.scenario.design.ranges import PAIRS_KEYS, RANGE_KEYS
from alife.scenario.design.sample import SAMPLE_KEYS
from alife.scenario.design.search import PRECISION_KEYS, SEARCH_KEYS
from alife.scenario.design.sweep import CROSS
from alife.scenario.keys.code import MECHANISMS
from alife.scenario.keys.described import REQUIRED, Key
from alife.scenario.keys.organisms import MAX_RIVALS
from alife.scenario.keys.scenario import MAX_BANDS, Scenario
from alife.values import Section
from docs.generate._introductions import INTRODUCTIONS
from docs.generate._markdown import anchor, page, table
from docs.generate._schema import SWITCHED, allowed, section_in, words, written

OPENING = """# Scenario keys

This page lists every key that a scenario can have. [Scenarios](scenarios.md) explains how to write
them in a file.

Each heading names a section, and its table has the keys within it. So `width` under `world` is the
key `world.width`. `N` stands for an entry of a list, which you pick by its name or by its position
from 0, as in `climate.equator.light`. A section that allows `true` is switched on by it, with its
defaults. A key with a blank default is unset or empty until you give it."""

_CELLS = "a list of `[row, column]` or `[row, first column, last column]`"
_COLOUR = 'a colour, such as `navy` or `"#2040ff"`'
_GENOME = "a list of rules, or text with one to a line"
_LEARNER = "[a learner's name](settings.md)"
_RIVAL = "[a rival](#organismslearners)"
_INHERIT = "`true`, `false` or a number from 0 to 1"
# What these keys allow is decided by code, and cannot be read from their types.
_ALLOWED = {
    "replicates": f"{allowed(Scenario.model_fields['replicates'])}, or keys",
    "climate": f"`earth`, `barren`, `lush`, or a list of up to {MAX_BANDS} bands",
    "geography.regions.N.colour": _COLOUR,
    "geography.regions.N.value": "a number, or a list of two",
    "geography.regions.N.cells": _CELLS,
    "start.specimens": "a list of specimens, or of their files",
    "start.at": "`[row, column]`",
    "start.from": "a path, or a list of paths",
    "start.learners": "a list of rivals",
    "organisms.learners": f"`ladder`, `evolve`, {_LEARNER}, or a list of up to {MAX_RIVALS} rivals",
    "organisms.learners.N.name": f"{_LEARNER}, `ladder`, or your own class",
    "organisms.learners.N.inherit": _INHERIT,
    "organisms.learners.N.settings": "names, each with a number, `true` or `false`",
    "organisms.reference": f"{_RIVAL}, or `false`",
    "organisms.ancestor": _LEARNER,
    "organisms.settings": "learners' names, each with its settings",
    "organisms.inherit": _INHERIT,
    "organisms.merging": words((True, False, "species")),
    "organisms.arising": SWITCHED,
    "organisms.tissues.genome": _GENOME,
    "organisms.tissues.substances": "names, each with keys",
    "organisms.tissues.roles": "names, each with keys",
    "organisms.tissues.roles.NAME.letter": "a letter from A to Z",
    "organisms.tissues.roles.NAME.colour": _COLOUR,
    "organisms.tissues.roles.NAME.bites": words((True, False, "weakly")),
    "mechanisms.N.name": f"{', '.join(f'`{name}`' for name in MECHANISMS)}, or your own class",
    "events.N.set": "keys, each with a value",
    "events.N.erase": _CELLS,
    "events.N.draw": _CELLS,
    "events.N.place.learner": f"a label, or {_RIVAL}",
    "events.N.place.genome": _GENOME,
    "events.N.place.specimen": "a specimen, or its file",
    "sweep": "keys, a list of variants, or `false`",
    "sample": "keys, or `false`",
    "search": "keys, or `false`",
}
# These hold keys too, which are described under another heading or on another page, or which only
# alife itself writes.
_NOT_OPENED = {
    *("start.learners", "organisms.reference", "events.N.place.learner"),
    *("start.specimens", "events.N.place.specimen", "formulas"),
}
_CROSS = Key("a list of sweeps", "Runs every combination of the variants of these sweeps.")
_DESIGNS = {
    "## sweep": {CROSS: _CROSS},
    "### A range": RANGE_KEYS,
    "### Pairs of learners": PAIRS_KEYS,
    "## sample": SAMPLE_KEYS,
    "## search": SEARCH_KEYS,
    "## replicates": PRECISION_KEYS,
}


def _fields(section: type[Section]) -> dict[str, FieldInfo]:
    """Return a section's fields by key. Inherited ones come last, since they are the rarer."""
    inherited = section.__mro__[1].model_fields
    in_order = sorted(section.model_fields.items(), key=lambda pair: pair[0] in inherited)
    return {field.alias or name: field for name, field in in_order}


def _default(value: Any, values: str) -> str:
    """Write a key's default. `values` says what the key allows."""
    if values == SWITCHED:
        return f"`{written(value is not None)}`"
    return (
        "" if isinstance(value, Section) or value in (None, "", (), {}) else f"`{written(value)}`"
    )


def _described(section: type[Section], prefix: str) -> Iterator[tuple[str, Key]]:
    for name, field in _fields(section).items():
        if not field.description:
            raise ValueError(f"give the key {prefix}{name} a description")
        values = _ALLOWED.get(prefix + name) or allowed(field)
        # A role leaves its keys unset, and the table of roles fills them in.
        value = Role._field_defaults.get(name) if section is RoleKeys else field.default
        default = REQUIRED if field.is_required() else _default(value, values)
        yield name, Key(values, field.description, default)


def _blocks(heading: str, keys: Mapping[str, Key], prefix: str | None = None) -> Iterator[str]:
    """Yield a section's heading, introduction and table. A key with a section links to it."""

    def linked(name: str) -> str:
        has_section = prefix is not None and prefix + name in INTRODUCTIONS
        return f"[`{name}`](#{anchor(f'{prefix}{name}')})" if has_section else f"`{name}`"

    rows = ([linked(name), key.default, key.allowed, key.meaning] for name, key in keys.items())
    yield heading
    yield INTRODUCTIONS[heading.lstrip("# ")]
    yield table(("Key", "Default", "Allowed", "Meaning"), rows)


def _sections_within(section: type[Section], prefix: str) -> Iterator[str]:
    """Yield the text of every section that lies within this one, however deep."""
    for name, field in _fields(section).items():
        key, inner = prefix + name, section_in(field.annotation)
        if inner and key not in _NOT_OPENED:
            entry = {dict: "NAME.", tuple: "N.", str: "N."}.get(type(field.default), "")
            within = f"{key}.{entry}"
            heading = f"### {key}" if prefix else f"## {key}"
            yield from _blocks(heading, dict(_described(inner, within)), within)
            yield from _sections_within(inner, within)


def pages() -> dict[str, str]:
    top = _blocks("## The top level", LOADING_KEYS | dict(_described(Scenario, "")), "")
    designs = (block for heading, keys in _DESIGNS.items() for block in _blocks(heading, keys))
    return {"keys.md": page(OPENING, *top, *_sections_within(Scenario, ""), *designs)}
