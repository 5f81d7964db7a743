"""The card is the page's panel on the organism that is followed: its body, genes and mind."""

from collections import Counter
from collections.abc import Collection, Mapping

import numpy as np

from alife.automaton.geometry import cross_to
from alife.errors import LearnerError
from alife.extensions.additions import unique_names
from alife.organisms.body.cells import occupant_of
from alife.organisms.field import EMPTY
from alife.organisms.genome.notation import Rule, read_genome
from alife.terms import CAUSES, CONVERTED_DIETS, DIETS, N_DIRECTIONS, Array
from alife.web.portraits import portrait_of
from alife.web.protocol import Payload
from alife.world.pictures import palette
from alife.world.pictures.badges import badges
from alife.world.simulation import Simulation, Turnover
from alife.world.substances import energy_by_diet

_DIETS = (*DIETS, CONVERTED_DIETS[0])  # a body does not keep count of what was waste
_FATES = {
    "starved": "starved",
    "eroded": "was worn away by the rule",
    "eaten": "was eaten",
    "merged": "merged with another",
    "removed": "was erased",
    "killed": "was killed",
    "aged": "died of old age",
}


def card_of(world: Simulation, slot: int) -> Payload:
    organism, has_tissues = world.population.table[slot], bool(world.biology.tissues)
    group, traits = world.learners.groups[organism["learner"]], world.heredity.of(slot)
    genes, _ = traits.pop("genes"), traits.pop("genome", None)
    species = world.species.name_of(int(organism["species"])) if world.species else None
    facts = {"species": species} if species else {}
    facts |= {
        "level": f"{organism['level']}",
        "learner": group.label,
        "energy": f"{organism['energy']:.1f}",
        "age": f"{world.step - organism['born']:,}",
        "cells": f"{organism['n_cells']}",
        "lineage": f"{organism['lineage']}",
        "speed": f"{organism['speed']}",
        "vision": f"{organism['vision']}",
    }
    if (region_grid := world.region_grid) and region_grid.geography.regions:
        facts["region"] = region_grid.names[region_grid.region_of(organism)]
    if rule := traits.pop("body_rule", None):
        facts["adopts"], facts["pays for"] = rule.split("/")
    facts |= {name.replace("_", " "): str(value) for name, value in traits.items()}
    facts |= _of_mechanisms(world, slot, taken=facts)
    try:
        learned = group.explain(organism["memory_row"], organism["lineage"])
    except LearnerError as error:
        learned = str(error)
    return {
        "id": int(organism["id"]),
        "birth": [int(organism[name]) for name in ("born", "parent", "lineage")],
        "step": world.step,
        "species": species,
        "facts": list(facts.items()),
        "genes": [(name, f"{value:.3g}") for name, value in genes.items()],
        "learned": learned,
        "portrait": portrait_of(world, slot),
        "diet": diet_text(world, np.array([slot])) if has_tissues else "",
        "conversions": conversions_in(world, np.array([slot])),
        "genome": _rules(world, slot) if has_tissues else None,
    }


def _of_mechanisms(world: Simulation, slot: int, taken: Collection[str]) -> dict[str, str]:
    """Return what the mechanisms hold for one organism, as a dict from each value's name to text.

    The values are the organism's memory in each mechanism, and the actions that it last chose.
    """
    own = [each.memory | each.actions for each in world.mechanisms]
    facts = {}
    for name, each in unique_names([m.label for m in world.mechanisms], own, taken).items():
        numbers = own[each.mechanism][each.name][slot].ravel().tolist()
        facts[name] = " ".join(f"{n:.3g}" for n in numbers[:4]) + " ..." * (len(numbers) > 4)
    return facts


def _rules(world: Simulation, slot: int) -> list[Payload]:
    """Return the text and colour of each rule in an organism's genome, and whether it is at work.

    A rule is at work if it is the first to match some cell in or beside the body.
    """
    field, organism = world.field, world.population.table[slot]
    rules = read_genome(world.heredity.of(slot)["genome"])
    cells = organism["cells"][: organism["n_cells"]]
    own = dict(zip(cells.tolist(), world.roles.of(cells), strict=True))

    def around(cell: int) -> list[int]:
        return [cross_to(field.grid, cell, way)[0] for way in range(N_DIRECTIONS)]

    free = {c for cell in own for c in around(cell) if occupant_of(field, c) <= EMPTY}  # or wild
    counts, at_work = Counter(own.values()), set()
    for cell in (*own, *free):
        beside = [own[other][0] for other in around(cell) if other in own]
        others = counts - Counter([own[cell]] if cell in own else [])
        role = own[cell][0] if cell in own else None
        fitting = (n for n, rule in enumerate(rules) if rule.fits(role, len(beside), beside))
        at_work.add(next((n for n in fitting if rules[n].has_room(others)), None))
    colours = world.roles.table.colours
    return [_rule(rule, colours) | {"is_at_work": n in at_work} for n, rule in enumerate(rules)]


def _rule(rule: Rule, colours: Mapping[str, str]) -> Payload:
    condition, _, outcome = str(rule).partition(" -> ")
    colour = colours.get(rule.action, palette.TEXT)
    return {"condition": condition, "outcome": outcome, "colour": colour}


def conversions_in(world: Simulation, slots: Array) -> Payload | None:
    """Return the page's boxes for the conversions at work in some organisms, and their energy.

    The energy is the mean of what each has had from conversions in its life. Return None if there
    are no organisms, or no substances.
    """
    if (stock := world.substances) is None or not len(slots):
        return None
    shares = stock.at_work(slots).mean(axis=0)
    boxes = badges(
        dict(zip(stock.conversion_names, shares.tolist(), strict=True)), world.roles.table
    )
    return {
        "badges": [each._asdict() for each in boxes],
        "at_work": f"{round(shares.sum(), 1):g}",
        "energy": f"{energy_by_diet(world, slots)[-1] / len(slots):,.1f}",
    }


def diet_text(world: Simulation, slots: Array) -> str:
    """Say what share of some organisms' energy came from each diet, with the largest first."""
    energies = energy_by_diet(world, slots)
    shares = energies / (energies.sum() or 1)
    eaten = [n for n in np.argsort(-shares, kind="stable") if shares[n] > 0.005]
    return ", ".join(f"{shares[n]:.0%} {_DIETS[n]}" for n in eaten) or "nothing yet"


def fate_of(turnover: Turnover, organism_id: int) -> str | None:
    """Return a sentence on how and when an organism died, for the page to show.

    `turnover` holds the latest births and deaths. Return None if the organism is not among its
    dead.
    """
    for dead in turnover.dead[turnover.dead["id"] == organism_id]:
        return f"It {_FATES[CAUSES[dead['cause']]]} in step {dead['died']:,}."
    return None
