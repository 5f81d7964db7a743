"""What is shown of the organism that is being followed."""

from typing import NamedTuple

import numpy as np

from alife.errors import LearnerError
from alife.model.laws.shared.looking import rays_of
from alife.model.simulation import Simulation
from alife.model.turnover import Turnover
from alife.terms import CAUSES, Array

_FATES = {
    "starved": "starved",
    "eroded": "was worn away by the rule",
    "eaten": "was eaten",
    "merged": "merged with another",
    "removed": "was erased",
    "killed": "was killed",
    "aged": "died of old age",
}


class Details(NamedTuple):
    id: int
    facts: dict[str, str]
    genes: dict[str, float]
    learned: str
    cells: Array
    rays: list[list[int]]  # each is the body cell that it leaves, then the cells that it sees


def details_of(simulation: Simulation, organism_id: int) -> Details | None:
    """None if it is dead."""
    population = simulation.population
    slots = np.flatnonzero(population.organisms["id"] == organism_id)
    if not slots.size:
        return None
    organism = population.organisms[slots[0]]
    group = simulation.learners.groups[organism["learner"]]
    traits = simulation.heredity.of(int(slots[0]))
    genes = traits.pop("genes")
    facts = {
        "level": f"{organism['level']}",
        "learner": group.label,
        "energy": f"{organism['energy']:.1f}",
        "age": f"{simulation.step - organism['born']:,}",
        "cells": f"{organism['n_cells']}",
        "lineage": f"{organism['lineage']}",
        "speed": f"{organism['speed']}",
        "vision": f"{organism['vision']}",
    }
    if rule := traits.pop("body_rule", None):
        facts["adopts"], facts["pays for"] = rule.split("/")
    facts |= {name.replace("_", " "): str(value) for name, value in traits.items()}
    try:
        learned = group.explain(organism["memory_row"])
    except LearnerError as error:
        learned = str(error)
    cells = organism["cells"][: organism["n_cells"]].copy()
    rays = [ray for side in rays_of(simulation, int(slots[0])) for ray in side]
    return Details(organism_id, facts, genes, learned, cells, rays)


def fate_of(turnover: Turnover, organism_id: int) -> str | None:
    """How it ended, if it is among these dead."""
    for cause in turnover.dead["cause"][turnover.dead["id"] == organism_id]:
        return f"It {_FATES[CAUSES[cause]]} in step {turnover.step:,}."
    return None
