"""What is shown of the organism that is being followed."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from alife.automaton.geometry import OUTSIDE, cross_to, mirror
from alife.errors import LearnerError
from alife.model.laws.classic.sense import observe
from alife.model.simulation import Simulation, Turnover
from alife.organisms.genes import awake_genes
from alife.organisms.state import ROCK, Field
from alife.rules.body import body_rule_text
from alife.terms import CAUSES, N_DIRECTIONS, Array, Record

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
    genes = awake_genes(population.genome, population.genes[slots[0]], organism["learner"])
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
    if simulation.biology.mind:
        facts["mind level"] = f"{organism['mind_level']}"
    if rule := body_rule_text(int(organism["body_rule"])):
        facts["adopts"], facts["pays for"] = rule.split("/")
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


def rays_of(simulation: Simulation, slot: int) -> list[list[list[int]]]:
    """For each direction, the rays that the organism will cast in the next step."""
    observe(simulation, np.array([slot], np.int64))  # finds which of its cells lie across a pole
    organism = simulation.population.organisms[slot]
    return [list(_side(simulation.field, organism, way)) for way in range(N_DIRECTIONS)]


def _side(field: Field, organism: Record, direction: int) -> Iterator[list[int]]:
    for index in range(organism["n_cells"]):
        ray, obstacle = [int(organism["cells"][index])], None
        heading = mirror(direction) if organism["mirrored"][index] else direction
        for _ in range(organism["vision"]):
            cell, crossed = cross_to(field.grid, ray[-1], heading)
            heading = mirror(heading) if crossed else heading
            if cell == OUTSIDE:
                break
            ray.append(cell)
            if field.occupant[cell] >= ROCK:
                obstacle = field.occupant[cell]
                break
        if obstacle != organism["slot"]:
            yield ray
