"""Rewrites the table of keys in scenarios.md from the schema: python docs/reference.py"""

import json

from pydantic import BaseModel

from alife.organisms.roles.keys import Chain, RoleKeys, SubstanceKeys
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.climates import Band
from alife.scenario.keys.code import MechanismEntry
from alife.scenario.keys.events import Event, Kill, Place, Seasons
from alife.scenario.keys.geography import Circle, Geography, Region
from alife.scenario.keys.organisms import Rival, SpeciesKeys
from alife.scenario.keys.scenario import Scenario
from alife.scenario.keys.subsections import Food

LISTS = {
    "climate": Band,
    "organisms.learners": Rival,
    "geography.regions": Region,
    "mechanisms": MechanismEntry,
    "events": Event,
}
OPTIONAL = {
    "geography": Geography,
    "geography.regions.N.circle": Circle,
    "seasons": Seasons,
    "species": SpeciesKeys,
    "events.N.kill": Kill,
    "events.N.place": Place,
    **{f"organisms.{trait.key}": trait.Keys for trait in TRAITS},
    "organisms.tissues.chain": Chain,
    "organisms.food": Food,
}
BY_NAME = {"organisms.tissues.roles": RoleKeys, "organisms.tissues.substances": SubstanceKeys}


def rows(section, prefix=""):
    inherited = section.__base__.model_fields  # those of the traits, which read best at the end
    for name, field in sorted(section.model_fields.items(), key=lambda pair: pair[0] in inherited):
        key, nested = prefix + (field.alias or name), isinstance(field.default, BaseModel)
        if field.description:
            blank = nested or field.is_required() or field.default in (None, "", {}, ())
            default = "" if blank else "`" + json.dumps(field.default).strip('"') + "`"
            yield f"| `{key}` | {default} | {field.description} |"
        if nested:
            yield from rows(type(field.default), f"{key}.")
        elif key in OPTIONAL:
            yield from rows(OPTIONAL[key], f"{key}.")
        elif key in LISTS:
            yield from rows(LISTS[key], f"{key}.N.")
        elif key in BY_NAME:
            yield from rows(BY_NAME[key], f"{key}.NAME.")


def pages():
    table = "\n".join(["| key | default | meaning |", "|---|---|---|", *rows(Scenario)])
    return {"keys.md": f"# Scenario keys\n\n{table}\n"}
