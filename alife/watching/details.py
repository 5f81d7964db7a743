"""What is shown of the organism that is being followed."""

from collections.abc import Collection, Sequence
from math import sqrt
from typing import NamedTuple

import numpy as np

from alife.errors import LearnerError
from alife.extensions.additions import by_name
from alife.laws.rays import rays_of
from alife.organisms.body.drawing import laid_flat
from alife.render import palette
from alife.rules.shape import read_shape
from alife.terms import CAUSES, DIETS, NOBODY, ROLES, Array
from alife.watching.genome import Rule, rules_of
from alife.world.simulation import Simulation
from alife.world.turnover import Turnover

_FATES = {
    "starved": "starved",
    "eroded": "was worn away by the rule",
    "eaten": "was eaten",
    "merged": "merged with another",
    "removed": "was erased",
    "killed": "was killed",
    "aged": "died of old age",
}


class Portrait(NamedTuple):
    """A body laid flat, about its middle. Lengths are in cell widths."""

    spots: list[tuple[float, float, str]]  # each cell's x, y and colour
    reach: float  # from the middle to the side of a square that holds it
    key: list[tuple[str, str]]  # with tissues: how many cells have each role, and its colour


class Details(NamedTuple):
    id: int
    facts: dict[str, str]
    genes: dict[str, float]
    learned: str
    cells: Array
    rays: list[list[int]]  # each is the body cell that it leaves, then the cells that it sees
    portrait: Portrait
    diet: str  # so far, or empty without tissues
    genome: list[Rule] | None  # None without tissues


class Habits(NamedTuple):
    """Of the living members of a species."""

    species: str
    diet: str
    by_band: list[int]


def details_of(simulation: Simulation, organism_id: int) -> Details | None:
    """None if it is dead."""
    population = simulation.population
    if (slot := population.slot_of(organism_id)) == NOBODY:
        return None
    organism = population.table[slot]
    group = simulation.learners.groups[organism["learner"]]
    traits = simulation.heredity.of(slot)
    genes = traits.pop("genes")
    traits.pop("genome", None)
    name = simulation.species and simulation.species.name_of(int(organism["species"]))
    facts = {"species": name} if name else {}
    facts |= {
        "level": f"{organism['level']}",
        "learner": group.label,
        "energy": f"{organism['energy']:.1f}",
        "age": f"{simulation.step - organism['born']:,}",
        "cells": f"{organism['n_cells']}",
        "lineage": f"{organism['lineage']}",
        "speed": f"{organism['speed']}",
        "vision": f"{organism['vision']}",
    }
    if (land := simulation.land) and land.geography.regions:
        facts["region"] = land.names[land.region_of(organism)]
    if rule := traits.pop("body_rule", None):
        facts["adopts"], facts["pays for"] = rule.split("/")
    facts |= {name.replace("_", " "): str(value) for name, value in traits.items()}
    facts |= _of_mechanisms(simulation, slot, taken=facts)
    try:
        learned = group.explain(organism["memory_row"], organism["lineage"])
    except LearnerError as error:
        learned = str(error)
    cells = organism["cells"][: organism["n_cells"]].copy()
    rays = [ray for side in rays_of(simulation.field, organism) for ray in side]
    portrait = portrait_of(simulation, slot)
    details = Details(organism_id, facts, genes, learned, cells, rays, portrait, "", None)
    if not simulation.biology.tissues:
        return details
    return details._replace(diet=_diet(organism["diet"]), genome=rules_of(simulation, slot))


def _of_mechanisms(simulation: Simulation, slot: int, taken: Collection[str]) -> dict[str, str]:
    """What they remember of it, and how much of each action it last chose."""
    own = [each.memory | each.actions for each in simulation.mechanisms]
    facts = {}
    for name, each in by_name([m.label for m in simulation.mechanisms], own, taken).items():
        numbers = own[each.mechanism][each.name][slot].ravel().tolist()
        facts[name] = " ".join(f"{n:.3g}" for n in numbers[:4]) + " ..." * (len(numbers) > 4)
    return facts


def portrait_of(simulation: Simulation, slot: int) -> Portrait:
    organism = simulation.population.table[slot]
    cells = organism["cells"][: organism["n_cells"]].tolist()
    places = laid_flat(simulation.field.grid, cells)
    roles = simulation.roles_of(slot) if simulation.biology.tissues else None
    return _portrait([places[cell] for cell in cells], roles, organism["level"])


def drawn_portrait(body: str, level: int, has_roles: bool) -> Portrait:
    """Of a body that is written as text. It is empty if that cannot be laid flat."""
    try:
        cells = read_shape(body)
    except ValueError:
        return Portrait([], 1, [])
    roles = [cell.role for cell in cells] if has_roles else None
    return _portrait([cell[:2] for cell in cells], roles, level)


def _portrait(places: Sequence[tuple[int, int]], roles: list[int] | None, level: int) -> Portrait:
    rows, columns = np.array(places).T
    x, y = columns - rows / 2, rows * sqrt(3) / 2
    x, y = x - (x.min() + x.max()) / 2, y - (y.min() + y.max()) / 2
    if roles:
        colours = [palette.ROLES[role] for role in roles]
        key = [(f"{roles.count(n)} {ROLES[n]}", palette.ROLES[n]) for n in sorted({*roles})]
    else:
        colours, key = [palette.LEVELS[level - 1]] * len(places), []
    spots = list(zip(x.tolist(), y.tolist(), colours, strict=True))
    return Portrait(spots, float(max(x.max(), y.max(), 2.5)) + 0.8, key)


def habits_of(simulation: Simulation, species: str, is_member: Array) -> Habits:
    members = simulation.population.organisms[is_member]
    by_band = np.bincount(members["band"], minlength=len(simulation.climate.names))
    has_diet = simulation.biology.tissues and len(members)
    return Habits(species, _diet(members["diet"].sum(axis=0)) if has_diet else "", by_band.tolist())


def _diet(energies: Array) -> str:
    """The largest share first."""
    shares = energies / (energies.sum() or 1)
    eaten = [n for n in np.argsort(-shares, kind="stable") if shares[n] > 0.005]
    return ", ".join(f"{shares[n]:.0%} {DIETS[n]}" for n in eaten) or "nothing yet"


def fate_of(turnover: Turnover, organism_id: int) -> str | None:
    """How it ended, if it is among these dead."""
    for dead in turnover.dead[turnover.dead["id"] == organism_id]:
        return f"It {_FATES[CAUSES[dead['cause']]]} in step {dead['died']:,}."
    return None
