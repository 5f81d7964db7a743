"""Which colour each cell has, and the legend that says why."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from alife.errors import InputError, suggest
from alife.render import grounds, palette, rounding
from alife.render.scene import Scene
from alife.rules.body import form_name, form_numbers
from alife.terms import ROLES, Array
from alife.traits.listed import TRAITS
from alife.traits.trait import Trait

COLOURINGS = (
    "level",
    "learner",
    "lineage",
    "energy",
    "form",
    *(trait.key for trait in TRAITS if trait.has_colouring),
    "role",
    "species",
)
OF_A_SCENE = ("level", "role", "species")  # the others need the living organisms
N_LISTED = 10  # of lineages, forms or species
MAX_SPECIES_INKS = 63  # since an ink is a byte. Any rarer species are grey.


class Legend(NamedTuple):
    title: str
    entries: list[tuple[str, str]]  # a label and its colour


class Scheme(NamedTuple):
    """Colours for organisms, or for cells."""

    colours: Sequence[str]
    choices: Array  # [organism] or [row, column]: an index into `colours`, or -1 outside bodies
    legend: Legend


class Inked(NamedTuple):
    """A scene ready to be drawn. Each flat array has one entry more at its end, for NO_CELL."""

    inks: Array  # uint8[cell]: an index into `colours`
    colours: Array  # uint8[ink, 3]
    owners: Array | None  # int32[cell], if there are bodies to outline
    shapes: Array | None = None  # uint8[cell], if they are to be rounded instead
    grounds: Array | None = None  # uint8[cell]: the ink that shows between rounded bodies


def check_offered(by: str, offered: Sequence[str], subject: str = "this world") -> None:
    if by in offered:
        return
    if by not in COLOURINGS:
        raise InputError(f'there is no colouring "{by}". {suggest(by, offered)}')
    key = {"role": "organisms.tissues", "species": "species"}.get(by, f"organisms.{by}")
    raise InputError(
        f"{subject} cannot be coloured by {by}, which needs `{key}: true`. "
        f"Set that, or choose from: {', '.join(offered)}."
    )


def offered_by(scene: Scene) -> list[str]:
    needs = (scene.levels, scene.roles, scene.species)
    return [by for by, need in zip(OF_A_SCENE, needs, strict=True) if need is not None]


def usual_among(offered: Sequence[str]) -> str:
    return "role" if "role" in offered else "level"


def scheme_of_cells(by: str, scene: Scene, of_species: Mapping[str, str] | None = None) -> Scheme:
    """Return the scheme `by`, which the scene must offer. `of_species` has colours by name."""
    if by == "role" and scene.roles is not None:
        entries = list(zip(ROLES, palette.ROLES, strict=True))
        return Scheme(palette.ROLES, scene.roles, Legend("Role", entries))
    if by == "species" and scene.species is not None and scene.species_names is not None:
        return _by_species(scene.species, scene.species_names.tolist(), of_species)
    return _by_ladder("Level", scene.levels, palette.LEVELS)._replace(choices=scene.levels - 1)


def _by_species(species: Array, names: list[str], given: Mapping[str, str] | None) -> Scheme:
    colours = [given[name] if given else palette.of_species(name) for name in names]
    largest = np.argsort(-np.bincount(species[species >= 0]), kind="stable")
    inks = list(dict.fromkeys(colours[n] for n in largest))[:MAX_SPECIES_INKS]
    places = [inks.index(colour) if colour in inks else len(inks) for colour in colours]
    legend = Legend("Main species", [(names[n], colours[n]) for n in largest[:N_LISTED]])
    return Scheme([*inks, palette.NO_AMOUNT], np.array([*places, -1], np.int8)[species], legend)


def by_learner(numbers: Array, labels: Sequence[str]) -> Scheme:
    colours = palette.of_learners(labels)
    places = np.array([palette.LEARNERS.index(colours[label]) for label in labels], int)
    return Scheme(palette.LEARNERS, places[numbers], Legend("Learner", list(colours.items())))


def scheme(by: str, organisms: Array, store: float, traits: Iterable[Trait]) -> Scheme:
    """By what is in their table. `store` is the most energy that a body holds for each cell."""
    if by == "lineage":
        return _by_lineage(organisms["lineage"])
    if by == "energy":
        return _by_energy(organisms["energy"] / organisms["n_cells"], store or 1.0)
    if by == "form":
        forms = form_numbers(*(organisms[n] for n in ("level", "mind_level", "body_rule")))
        return _by_commonest("forms", forms, form_name)
    trait = next(each for each in traits if each.key == by)
    return _by_trait(trait, organisms[trait.name])


def _by_trait(trait: Trait, values: Array) -> Scheme:
    name = trait.name.replace("_", " ")
    if trait.ladder:
        return _by_ladder(name.capitalize(), values, trait.ladder)
    return _by_commonest(f"{name}s", values, lambda value: str(trait.shown(value) or "none"))


def _by_ladder(title: str, rungs: Array, colours: Sequence[str]) -> Scheme:
    entries = [(str(rung), colour) for rung, colour in enumerate(colours, start=1)]
    return Scheme(colours, np.maximum(rungs, 1) - 1, Legend(title, entries))


def _by_lineage(lineages: Array) -> Scheme:
    """A lineage keeps its colour for life, at the price of sharing it with others."""
    founders, sizes = np.unique(lineages, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:N_LISTED]
    entries = [(f"{founders[n]} ({sizes[n]:,})", palette.distinct(founders[n])) for n in largest]
    legend = Legend("Largest lineages", entries)
    return Scheme(palette.DISTINCT, lineages % len(palette.DISTINCT), legend)


def _by_commonest(noun: str, values: Array, label: Callable[[int], str]) -> Scheme:
    """Likewise a form, or the value of a trait."""
    distinct, sizes = np.unique(values, return_counts=True)
    commonest = distinct[np.argsort(-sizes, kind="stable")[:N_LISTED]].tolist()
    entries = [(label(each), palette.FORMS[each % len(palette.FORMS)]) for each in commonest]
    return Scheme(palette.FORMS, values % len(palette.FORMS), Legend(f"Commonest {noun}", entries))


def _by_energy(per_cell: Array, store: float) -> Scheme:
    n_steps = len(palette.ENERGY)
    choices = np.minimum(per_cell / store * n_steps, n_steps - 1).astype(np.int64)
    entries = [(f"{store * n / n_steps:.3g}+", colour) for n, colour in enumerate(palette.ENERGY)]
    return Scheme(palette.ENERGY, choices, Legend("Energy for each cell", entries))


def ink(scene: Scene, bodies: Array, colours: Sequence[str], wild: str, by: str = "level") -> Inked:
    """`bodies[row, column]` is 0, or in a body one more than the index of its colour.

    Lifeless ground is tinted by its climate or its region.
    """
    paper, rock = 1 + len(colours), 2 + len(colours)
    ground, tints = grounds.grounds_of(scene)
    ground += rock + 1
    # Sums of products, since a choice between arrays stumbles over noise like this.
    inks = bodies.astype(np.uint8) + ground * ~scene.cells
    inks[scene.rocks & ~grounds.sea_of(scene)] = rock
    table = np.vstack([palette.rgb(wild, *colours, palette.PAPER, palette.ROCK), tints])
    owners = np.append(scene.owners.astype(np.int32), np.int32(-1)) if bodies.any() else None
    inked = Inked(np.append(inks, np.uint8(paper)), table, owners)
    if scene.roles is None and by != "species":
        return inked
    shapes = rounding.shapes_of(scene.owners, scene.cells)
    return inked._replace(
        shapes=np.append(shapes, np.uint8(rounding.BARE)),
        grounds=np.append(np.where(scene.cells, ground, inks), np.uint8(paper)),
    )


def ink_ground(scene: Scene, in_full: bool = False) -> Inked:
    """With nothing on it."""
    ground, tints = grounds.grounds_of(scene, in_full)
    inks = np.append(np.broadcast_to(ground, scene.cells.shape), np.uint8(len(tints)))
    return Inked(inks, np.vstack([tints, palette.rgb(palette.PAPER)]), None)


def ink_scene(
    scene: Scene, by: str | None = None, of_species: Mapping[str, str] | None = None
) -> Inked:
    by = by or usual_among(offered_by(scene))
    colours, choices, _ = scheme_of_cells(by, scene, of_species)
    wild = palette.WILD if scene.levels.any() else palette.WILD_ALONE
    return ink(scene, choices + 1, colours, wild, by)
