"""A world's roles, substances and conversions, as dicts that are read straight from its keys."""

from typing import NamedTuple

BLANK = {"kinds": 1, "light": 0, "grazing": 0, "thrust": 0, "upkeep": 0, "bites": False}
BLANK |= {"hard": False, "exposed": False, "takes": None, "gives": None, "rate": 1, "energy": 1}
USUAL_KINDS = {"plain": 1, "leaf": 1, "mouth": 4, "muscle": 1, "shell": 4}


class Conversion(NamedTuple):
    role: str
    kind: int | None  # None for every kind
    takes: str
    gives: str | None
    rate: float
    energy: float


def roles_of(keys):
    """Return the columns of each role by its name, in the order in which rules number them."""
    rows = {
        "plain": {"light": 1, "grazing": 1, "thrust": keys.plain_thrust, "bites": "weakly"},
        "leaf": {"light": keys.leaf_light, "exposed": True},
        "mouth": {"kinds": 4, "grazing": keys.mouth_grazing, "bites": True},
        "muscle": {"thrust": keys.muscle_thrust},
        "shell": {"kinds": 4, "hard": True},
    }
    rows |= {"gland": {"kinds": keys.chain.length}} if keys.chain else {}
    declared = {name: each.model_dump() for name, each in keys.roles.items()}

    def row(name):
        own = declared.get(name, {})
        return (row(own["like"]) if "like" in own else BLANK | rows.get(name, {})) | own

    others = sorted({*rows, *declared} - {*USUAL_KINDS})
    return {name: row(name) for name in [*USUAL_KINDS, *others]}


def substances_of(keys):
    links = range(1, keys.chain.length + 2) if keys.chain else []
    found = {f"chain {n}": keys.chain.model_dump() | {"start": 0, "inflow": 0} for n in links}
    return found | {name: keys.substances[name].model_dump() for name in sorted(keys.substances)}


def conversions_of(keys):
    found, chain = [], keys.chain
    for n in range(chain.length if chain else 0):
        energy = 0 if n < chain.unpaid else chain.energy * chain.growth**n
        found += [Conversion("gland", n, f"chain {n + 1}", f"chain {n + 2}", chain.rate, energy)]
    for name, row in roles_of(keys).items():
        if row["takes"]:
            found += [Conversion(name, None, *(row[key] for key in Conversion._fields[2:]))]
    return found
