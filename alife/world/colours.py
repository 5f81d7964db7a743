"""Colour a running world for maps, films and the browser page.

`pictures/colouring.py` needs only arrays. This module fetches them from a simulation.
"""

import numpy as np

from alife.extensions.additions import Addition, unique_names
from alife.mechanisms.finding import find_mechanism
from alife.organisms.roles.chemistry import substances_of
from alife.scenario.keys.scenario import Scenario
from alife.terms import Array
from alife.world.own_code import gene_columns
from alife.world.pictures import colouring, palette
from alife.world.pictures.background import region_key
from alife.world.pictures.colouring import Inked, Legend, Scheme
from alife.world.pictures.scene import Scene
from alife.world.simulation import Simulation
from alife.world.substances import on_the_ground

_EVERYWHERE = ("level", "learner", "lineage", "energy", "form", "mind")


def offered(scenario: Scenario) -> list[str]:
    """List what a map of this scenario's world can be coloured by, with the genes last."""
    of_substances = [*_substances(scenario)]
    of_substances = [colouring.CONVERSIONS] * bool(of_substances) + of_substances
    has = vars(scenario.organisms) if scenario.organisms else {}
    has = {**has, "role": has.get("tissues"), "species": scenario.species}
    usual = [by for by in colouring.COLOURINGS if by in _EVERYWHERE or has.get(by)]
    return [*usual, *of_substances, *_of_mechanisms(scenario), *gene_columns(scenario)]


def _reserved(scenario: Scenario) -> tuple[str, ...]:
    """Return the names of the colourings that no mechanism or substance of a world can have."""
    tissues = scenario.organisms and scenario.organisms.tissues
    has_substances = bool(tissues and tissues.has_substances)
    return (*colouring.COLOURINGS, *[colouring.CONVERSIONS] * has_substances)


def _substances(scenario: Scenario) -> dict[str, str]:
    """Return the name of each of a world's substances, by the name of its colouring.

    The two are the same, unless another colouring has that name. Then it is `substances.NAME`.
    """
    tissues = scenario.organisms and scenario.organisms.tissues
    if not (tissues and (names := substances_of(tissues))):
        return {}
    taken = [*_reserved(scenario), *_of_mechanisms(scenario), *gene_columns(scenario)]
    return {by: each.name for by, each in unique_names(["substances"], [names], taken).items()}


def _of_mechanisms(scenario: Scenario) -> list[str]:
    added, kinds = [], [find_mechanism(entry.name, {}) for entry in scenario.mechanisms]
    for kind in kinds:
        numbers = [name for name, state in kind.memory.items() if state.shape == ()]
        of_bodies = [*numbers, *kind.actions] if scenario.organisms else []
        added.append([*kind.fields, *of_bodies])
    labels = [str(entry.label) for entry in scenario.mechanisms]
    return [*unique_names(labels, added, _reserved(scenario))]


def shown_of_mechanisms(simulation: Simulation) -> dict[str, Array]:
    """Return, by name, each array of a world's mechanisms that a map can be coloured by.

    Each has a number for each cell, as [row, column], or a number for each organism.
    """
    slots = simulation.population.slots
    shown = [
        {name: each[slots] for name, each in (m.memory | m.actions).items() if each.ndim == 1}
        for m in simulation.mechanisms
    ]
    shown = [
        m.fields | (own if simulation.scenario.organisms else {})
        for m, own in zip(simulation.mechanisms, shown, strict=True)
    ]
    labels = [each.label for each in simulation.mechanisms]
    named: dict[str, Addition] = unique_names(labels, shown, _reserved(simulation.scenario))
    return {name: shown[index][own_name] for name, (index, own_name) in named.items()}


def coloured(simulation: Simulation, scene: Scene, by: str) -> tuple[Inked, Legend]:
    """Colour a scene of a running world, and return it with its legend.

    `by` names what the colours show, such as "level", a gene, a substance or a mechanism's array.
    """
    rocks = [("rock", palette.ROCK)] if simulation.scenario.world.rocks else []
    is_usual = by in _reserved(simulation.scenario)
    if not is_usual and (name := _substances(simulation.scenario).get(by)):
        inked, legend = colouring.ink_substance(scene, name, on_the_ground(simulation, name))
        return inked, legend._replace(entries=[*legend.entries, *rocks])
    values = None if is_usual else _values(simulation, by)
    if values is not None and values.ndim == 2:
        inked, legend = colouring.ink_field(scene, by, values)
        return inked, legend._replace(entries=[*legend.entries, *rocks])
    rocks += regions if len(regions := region_key(scene)) <= colouring.N_LISTED else []
    if not simulation.scenario.organisms:
        legend = Legend("Cells", [("live", palette.WILD_ALONE), *rocks])
        return colouring.ink(scene, scene.levels, (), palette.WILD_ALONE), legend
    if by in colouring.OF_A_SCENE:
        scheme = colouring.scheme_of_cells(by, scene)
        bodies = (scheme.choices + 1).astype(np.uint8)
    else:
        scheme = (
            _scheme(simulation, by) if values is None else colouring.scheme_of_numbers(by, values)
        )
        bodies = simulation.painted((scheme.choices + 1).astype(np.uint8), 0)
    colours, wild = scheme.colours, [("wild", palette.WILD)]
    if simulation.biology.food:  # the blue kind is inked as one more colour of body would be
        colours, menu = (*colours, palette.BLUE_FOOD), simulation.food_values()
        wild = [(_food("red", menu.red), palette.RED_FOOD)]
        wild += [(_food("blue", menu.blue), palette.BLUE_FOOD)]
        is_blue = simulation.food_kinds.is_blue.reshape(bodies.shape)
        bodies[is_blue & scene.cells & (bodies == 0)] = len(colours)
    legend = scheme.legend._replace(entries=[*scheme.legend.entries, *wild, *rocks])
    return colouring.ink(scene, bodies, colours, wild[0][1], by), legend


def highlighted(
    simulation: Simulation, scene: Scene, name: str, is_lit: Array
) -> tuple[Inked, Legend]:
    """Colour a scene so that some organisms stand out, and return it with its legend.

    `is_lit` says for each organism whether it stands out. The legend calls those that do `name`.
    """
    bodies = simulation.painted(1 + is_lit.astype(np.uint8), 0)
    entries = [(name, palette.ACCENT), ("others", palette.UNLIT), ("wild", palette.WILD)]
    inked = colouring.ink(scene, bodies, (palette.UNLIT, palette.ACCENT), palette.WILD, "species")
    return inked, Legend("Species", entries)


def _food(kind: str, worth: float) -> str:
    """Return the words for a kind of food in a map's legend, such as "red food" or "red poison".

    It is poison if `worth`, the energy that it gives in the next step, is negative.
    """
    return f"{kind} {'poison' if worth < 0 else 'food'}"


def _values(simulation: Simulation, by: str) -> Array:
    """Return the numbers by which a map is coloured, when `by` names a gene or a mechanism's array.

    A gene is NaN in organisms that do not use it. The genes of a learner that an event has yet to
    bring are NaN in all.
    """
    if by in (shown := shown_of_mechanisms(simulation)):
        return shown[by]
    population = simulation.population
    genes = simulation.heredity.traits["genes"].columns(population.rows)
    return genes.get(by, np.full(population.n, np.nan))


def _scheme(simulation: Simulation, by: str) -> Scheme:
    organisms, learners = simulation.population.organisms, simulation.learners
    if by == "learner":
        numbers = learners.label_numbers[organisms["learner"]]
        return colouring.by_learner(numbers, learners.distinct_labels)
    if by == colouring.CONVERSIONS and (stock := simulation.substances):
        counts = stock.at_work(simulation.population.slots).sum(axis=1)
        return colouring.by_conversions(counts, len(stock.conversions))
    traits = simulation.heredity.traits.values()
    return colouring.scheme_of_organisms(by, organisms, simulation.laws.store, traits)
