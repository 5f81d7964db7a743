"""Which organism of a world to take a specimen of."""

from collections import Counter

import numpy as np

from alife.errors import InputError, suggest
from alife.scenario.reading.messages import validate_section
from alife.specimens.specimen import Specimen
from alife.terms import Array
from alife.world.editing.specimens.taking import keys_of
from alife.world.simulation import Simulation


def specimen_of(world: Simulation, slot: int) -> Specimen:
    return validate_section(Specimen, keys_of(world, slot))


def chosen_slot(world: Simulation, id_: int | None = None, species: str | None = None) -> int:
    """By default, a typical member of the main species or, without those, of the main level."""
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
    # A root is often the most abundant, since all that arises joins it, but it has not evolved.
    roots = world.species.root_names() if world.species else set()
    ranked = sorted(cells, key=lambda kind: (kind in roots, -cells[kind]))
    by_name = {str(kind).lower(): kind for kind in ranked}
    wanted = next(iter(by_name)) if species is None else species.strip().lower()
    if wanted not in by_name:
        hint = suggest(wanted, [str(kind) for kind in by_name.values()][:20])
        raise InputError(f'no species "{species}" is alive {when}. {hint} Or use --at.')
    return typical(world, world.population.slots[kinds == by_name[wanted]])


def typical(world: Simulation, slots: Array) -> int:
    """Of those with the commonest traits, the oldest of those nearest to full size."""
    organisms = world.population.table
    traits = [
        (organisms["level"][slot], *(v for k, v in world.heredity.of(slot).items() if k != "genes"))
        for slot in slots.tolist()
    ]
    commonest, _ = Counter(traits).most_common(1)[0]
    alike = organisms[slots[[each == commonest for each in traits]]]
    return int(alike["slot"][abs(alike["n_cells"] - alike["full_size"]).argmin()])
