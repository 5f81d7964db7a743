"""Choose an organism of a world, and make a specimen of it."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from alife.errors import InputError, suggest
from alife.organisms.body.cells import laid_flat
from alife.organisms.body.shape import Cell
from alife.organisms.roles.declarations import RoleDeclarations
from alife.organisms.traits.genes import by_name
from alife.organisms.traits.listed import TRAITS
from alife.scenario.keys.code import short_name
from alife.scenario.reading.messages import validate_section
from alife.terms import FEATURES, Array, Arrays
from alife.world.specimens.specimen import Specimen, body_and_roles

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def _keys_of(world: Simulation, slot: int) -> dict[str, Any]:
    """Return all that an organism carries, as the keys of a specimen's file."""
    organism, population = world.population.table[slot], world.population
    group, traits = world.learners.groups[organism["learner"]], world.heredity.of(slot)
    species = world.species.name_of(int(organism["species"])) if world.species else None
    tissues = world.biology.tissues or RoleDeclarations()
    genes = by_name(population.gene_list, organism["learner"])
    row = group.memory.rows[organism["memory_row"] :][:1]
    memory, shared = group.learned(row), group.shared_by(organism["lineage"])[0]
    of_mechanisms = {
        each.label: _as_text({name: values[slot] for name, values in each.carried.items()})
        for each in world.mechanisms
    }
    return {
        "name": species or f"organism {organism['id']}",
        "note": f"Organism {organism['id']}{f', a {species},' if species else ''} of "
        f"{world.scenario.name} with seed {world.seed}, at step {world.step}.",
        **body_and_roles(_body_of(world, slot), traits.get("genome"), tissues),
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


def _body_of(world: Simulation, slot: int) -> list[Cell]:
    """Return an organism's cells as they lie flat, or refuse a body that cannot be laid flat."""
    organism = world.population.table[slot]
    places = laid_flat(world.field.grid, organism["cells"][: organism["n_cells"]].tolist())
    if len(set(places.values())) < organism["n_cells"]:
        raise InputError(
            f"organism {organism['id']} lies around a pole or is in pieces, so it cannot be drawn "
            "flat. Take it at another step."
        )
    return world.roles.shape_of(organism)


def _as_text(arrays: Arrays) -> dict[str, str]:
    """Write each array of an organism's memory as numbers between spaces, for a specimen's file."""
    return {name: " ".join(map(_shortest, np.ravel(array))) for name, array in arrays.items()}


def _shortest(number: Array) -> str:
    """Return a number as text, in the fewest digits that can be read back to the same value."""
    return str(number).removesuffix(".0")


def specimen_of(world: Simulation, slot: int) -> Specimen:
    """Return a specimen of the organism in this slot of the organisms' table."""
    return validate_section(Specimen, _keys_of(world, slot))


def chosen_slot(world: Simulation, id_: int | None = None, species: str | None = None) -> int:
    """Return the slot of the organism with this id, or of a typical member of this species.

    With neither, take a typical member of the evolved species with the most cells. In a world
    without species, take one of the level with the most cells.
    """
    organisms, when = world.population.organisms, f"at step {world.step:,}"
    if not len(organisms):
        raise InputError(f"nobody is alive {when}. Choose another step with --at.")
    if id_ is not None:
        if id_ not in organisms["id"].tolist():
            raise InputError(
                f"organism {id_} is not alive {when}. The table `lives` says when it was: "
                "choose such a step with --at."
            )
        return world.population.slot_of(id_)
    if species is not None and not world.species:
        raise InputError("this run has no species. Choose with --id, or leave --species out.")
    kinds = world.species.names(organisms["species"]) if world.species else organisms["level"]
    cells = Counter(np.repeat(kinds, organisms["n_cells"]).tolist())
    # A root species comes last. All that arises joins it, so it is abundant but has not evolved.
    roots = world.species.root_names() if world.species else set()
    ranked = sorted(cells, key=lambda kind: (kind in roots, -cells[kind]))
    by_name = {str(kind).lower(): kind for kind in ranked}
    wanted = next(iter(by_name)) if species is None else species.strip().lower()
    if wanted not in by_name:
        hint = suggest(wanted, [str(kind) for kind in by_name.values()][:20])
        raise InputError(f'no species "{species}" is alive {when}. {hint} Or use --at.')
    return typical_slot(world, world.population.slots[kinds == by_name[wanted]])


def typical_slot(world: Simulation, slots: Array) -> int:
    """Return the slot of the most typical of these organisms.

    Among those with the commonest traits, it is the oldest of those that are nearest to full size.
    """
    organisms = world.population.table
    traits = [
        (organisms["level"][slot], *(v for k, v in world.heredity.of(slot).items() if k != "genes"))
        for slot in slots.tolist()
    ]
    commonest, _ = Counter(traits).most_common(1)[0]
    alike = organisms[slots[[each == commonest for each in traits]]]
    return int(alike["slot"][abs(alike["n_cells"] - alike["full_size"]).argmin()])
