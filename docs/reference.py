"""Rewrites the table of keys in scenarios.md from the schema: python docs/reference.py"""

import json
import re
from pathlib import Path

from pydantic import BaseModel

from alife.scenario.schema.climates import Band
from alife.scenario.schema.events import Event, Kill, Place, Seasons
from alife.scenario.schema.mechanisms import MechanismEntry
from alife.scenario.schema.organisms import BodyRule, Food, Mind, Rival
from alife.scenario.schema.scenario import Scenario

PAGE = Path(__file__).with_name("scenarios.md")
LISTS = {
    "climate": Band,
    "organisms.learners": Rival,
    "mechanisms": MechanismEntry,
    "events": Event,
}
OPTIONAL = {
    "seasons": Seasons,
    "events.N.kill": Kill,
    "events.N.place": Place,
    "organisms.body_rule": BodyRule,
    "organisms.mind": Mind,
    "organisms.food": Food,
}


def rows(section, prefix=""):
    for name, field in section.model_fields.items():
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


def updated(page):
    table = "\n".join(["| key | default | meaning |", "|---|---|---|", *rows(Scenario)])
    return re.sub(r"(?m)^\| key \| default.*\n(\|.*\n)*", lambda _: table + "\n", page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
