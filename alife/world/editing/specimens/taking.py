"""All that an organism carries, by name, as a specimen's keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from alife.errors import InputError
from alife.organisms.body.drawing import laid_flat
from alife.organisms.genes import by_name
from alife.rules.shape import Cell, shape_text
from alife.scenario.schema.code_names import short_name
from alife.terms import FEATURES, Array, Arrays
from alife.traits.listed import TRAITS

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def keys_of(world: Simulation, slot: int) -> dict[str, Any]:
    organism, population = world.population.table[slot], world.population
    group, traits = world.learners.groups[organism["learner"]], world.heredity.of(slot)
    species = world.species.name_of(int(organism["species"])) if world.species else None
    genes = by_name(population.gene_list, organism["learner"])
    row = group.memory.rows[organism["memory_row"] :][:1]
    memory, shared = group.learned(row), group.shared_by(organism["lineage"])[0]
    of_mechanisms = {
        each.label: _as_text({name: values[slot] for name, values in each.memory.items()})
        for each in world.mechanisms
    }
    return {
        "name": species or f"organism {organism['id']}",
        "note": f"Organism {organism['id']}{f', a {species},' if species else ''} of "
        f"{world.scenario.name} with seed {world.seed}, at step {world.step}.",
        "body": body_of(world, slot),
        "level": int(organism["level"]),
        **{kind.name: traits.get(kind.name) for kind in TRAITS},
        "learner": short_name(group.rival.name),
        "settings": group.settings,
        "genes": {name: float(str(population.genes[slot, n])) for name, n in genes.items()},
        "senses": group.features[len(FEATURES) :] if memory or shared else (),
        "memory": _as_text(memory),
        "shared": _as_text(shared),
        "mechanisms": {label: memory for label, memory in of_mechanisms.items() if memory},
    }


def body_of(world: Simulation, slot: int) -> str:
    organism = world.population.table[slot]
    cells = organism["cells"][: organism["n_cells"]]
    places = laid_flat(world.field.grid, cells.tolist())
    if len(set(places.values())) < len(cells):
        raise InputError(
            f"organism {organism['id']} lies around a pole or is in pieces, so it cannot be drawn "
            "flat. Take it at another step."
        )
    kinds = world.roles.kinds_of(cells)
    facts = zip(cells.tolist(), world.roles_of(slot), kinds.tolist(), strict=True)
    return shape_text([Cell(*places[cell], role, kind) for cell, role, kind in facts])


def _as_text(arrays: Arrays) -> dict[str, str]:
    return {name: " ".join(map(_shortest, np.ravel(array))) for name, array in arrays.items()}


def _shortest(number: Array) -> str:
    """Return the fewest digits that give a number back exactly."""
    return str(number).removesuffix(".0")
