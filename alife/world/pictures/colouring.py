"""Choose the colour of each cell, and the legend that explains the colours.

A *colouring* is what bodies are coloured by, such as "level". An *ink* is an index into a table of
colours, so that a field can be held as one byte for each cell.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np

from alife.errors import InputError, suggest
from alife.organisms.trait import Trait
from alife.organisms.traits.body_rule import form_name, form_numbers
from alife.organisms.traits.listed import TRAITS
from alife.terms import Array
from alife.world.pictures import background, palette, rounded_bodies
from alife.world.pictures.scene import Scene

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
CONVERSIONS = "conversions"  # a colouring that only a world with substances has
OF_A_SCENE = ("level", "role", "species")  # the others need the living organisms
N_LISTED = 10  # of lineages, forms or species
MAX_COUNTS = 13  # colours for the number of conversions at work
MAX_SPECIES_INKS = 63  # since an ink is a byte. Any rarer species are grey.

# These are for numbers whose range is not known beforehand: a gene, a memory or a field.
N_GRADES = len(palette.ENERGY)
OUTLYING = 1  # percent at each end, which would squeeze the rest into one colour
SKEWED = 5  # times the median, from which the largest amounts call for unequal bins
MAX_SAMPLES = 20_000
WILD_SHADE = 0.9


class Legend(NamedTuple):
    """A legend holds the title and the labelled colours that explain a picture."""

    title: str
    entries: list[tuple[str, str]]  # a label and its colour


class Scheme(NamedTuple):
    """A colour scheme says which colour each organism or cell is drawn in, and has a legend."""

    colours: Sequence[str]
    choices: Array  # [organism] or [row, column]: an index into `colours`, or -1 outside bodies
    legend: Legend


class Inked(NamedTuple):
    """An inked scene is a field that is ready to draw: each cell has an index into some colours.

    Each array of cells is flat, and has one more entry at its end for pixels that show no cell.
    """

    inks: Array  # uint8[cell]: an index into `colours`
    colours: Array  # uint8[ink, 3]
    owners: Array | None  # int32[cell], if there are bodies to outline
    shapes: Array | None = None  # uint8[cell], if they are to be rounded instead
    background: Array | None = None  # uint8[cell]: the ink that shows between rounded bodies


def check_offered(by: str, offered: Sequence[str], subject: str = "this world") -> None:
    """Refuse to colour a map by something that its world lacks, and say which key would add it."""
    if by in offered:
        return
    if by == CONVERSIONS:
        raise InputError(f"{subject} has no substances, so no conversions. Try `cambrian`.")
    if by not in COLOURINGS:
        raise InputError(f'there is no colouring "{by}" in {subject}. {suggest(by, offered)}')
    key = {"role": "organisms.tissues", "species": "species"}.get(by, f"organisms.{by}")
    raise InputError(
        f"{subject} cannot be coloured by {by}, which needs `{key}: true`. "
        f"Set that, or choose from: {', '.join(offered)}."
    )


def offered_by(scene: Scene) -> list[str]:
    """Return which of level, role and species a scene holds, and so can be coloured by."""
    needs = (scene.levels, scene.roles, scene.species)
    return [by for by, need in zip(OF_A_SCENE, needs, strict=True) if need is not None]


def default_colouring(offered: Sequence[str]) -> str:
    """Return what a map's bodies are coloured by unless the user chooses: role, or else level."""
    return "role" if "role" in offered else "level"


def scheme_of_cells(by: str, scene: Scene, of_species: Mapping[str, str] | None = None) -> Scheme:
    """Return the colours and the legend for a scene's bodies, by their level, role or species.

    `by` names one of those three, which the scene must hold. `of_species` gives each species'
    colour by its name.
    """
    if by == "role" and scene.roles is not None:
        colours = scene.colour_of_role
        # A legend's other entries have these names.
        entries = [
            (name + " (role)" * (name in ("wild", "rock")), c) for name, c in colours.items()
        ]
        return Scheme([*colours.values()], scene.roles, Legend("Role", entries))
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
    """Return a colour for each organism that shows its learner, with a legend.

    `numbers` gives each organism's learner, as an index into the learners' `labels`.
    """
    colours = palette.of_learners(labels)
    places = np.array([palette.LEARNERS.index(colours[label]) for label in labels], int)
    return Scheme(palette.LEARNERS, places[numbers], Legend("Learner", list(colours.items())))


def by_conversions(counts: Array, most: int) -> Scheme:
    """Return a colour for each organism by how many conversions are at work in it, with a legend.

    The scale ends at `most`, the number that its world has, so it is the same at every step.
    """
    width = ceil(most / (MAX_COUNTS - 1))
    spans = [(low, min(low + width - 1, most)) for low in range(1, most + 1, width)]
    labels = ["0", *(f"{low}-{high}" if high > low else str(low) for low, high in spans)]
    colours = [palette.UNLIT, *palette.ramp(palette.CHAIN, len(spans))]
    legend = Legend("Conversions at work", list(zip(labels, colours, strict=True)))
    return Scheme(colours, (counts + width - 1) // width, legend)


def scheme_of_organisms(by: str, organisms: Array, store: float, traits: Iterable[Trait]) -> Scheme:
    """Return a colour for each organism by its lineage, energy, form or a trait, with a legend.

    `organisms` are rows of their table, and `store` is the most energy that a body holds for each
    cell.
    """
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
    """Return the colours and the legend for a value that counts from 1, such as a level."""
    entries = [(str(rung), colour) for rung, colour in enumerate(colours, start=1)]
    return Scheme(colours, np.maximum(rungs, 1) - 1, Legend(title, entries))


def _by_lineage(lineages: Array) -> Scheme:
    """Return a colour for each organism by its lineage, with a legend of the largest lineages.

    A lineage always has the same colour, which other lineages may have too.
    """
    founders, sizes = np.unique(lineages, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:N_LISTED]
    entries = [(f"{founders[n]} ({sizes[n]:,})", palette.distinct(founders[n])) for n in largest]
    legend = Legend("Largest lineages", entries)
    return Scheme(palette.DISTINCT, lineages % len(palette.DISTINCT), legend)


def _by_commonest(noun: str, values: Array, label: Callable[[int], str]) -> Scheme:
    """Return a colour for each organism by a value such as its form, with a legend.

    A value always has the same colour. The legend lists only the commonest values.
    """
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
    """Colour every cell of a scene, and return a table of colours with each cell's index into it.

    `bodies[row, column]` is 0 outside bodies. Inside a body it is 1 plus an index into `colours`.
    Wild cells get the colour `wild`, and empty cells are tinted by their climate or their region.
    """
    paper, rock = 1 + len(colours), 2 + len(colours)
    ground, tints = background.background_of(scene)
    ground += rock + 1
    # Arithmetic is faster than `np.where` on a mask as random as this one.
    inks = bodies.astype(np.uint8) + ground * ~scene.cells
    inks[scene.rocks & ~background.sea_of(scene)] = rock
    table = np.vstack([palette.rgb(wild, *colours, palette.PAPER, palette.ROCK), tints])
    owners = np.append(scene.owners.astype(np.int32), np.int32(-1)) if bodies.any() else None
    inked = Inked(np.append(inks, np.uint8(paper)), table, owners)
    if scene.roles is None and by != "species":
        return inked
    shapes = rounded_bodies.shapes_of(scene.owners, scene.cells)
    return inked._replace(
        shapes=np.append(shapes, np.uint8(rounded_bodies.BARE)),
        background=np.append(np.where(scene.cells, ground, inks), np.uint8(paper)),
    )


def ink_background(scene: Scene, in_full: bool = False) -> Inked:
    """Return the scene with each cell coloured by its climate or region, as if it were empty."""
    ground, tints = background.background_of(scene, in_full)
    inks = np.append(np.broadcast_to(ground, scene.cells.shape), np.uint8(len(tints)))
    return Inked(inks, np.vstack([tints, palette.rgb(palette.PAPER)]), None)


def ink_scene(
    scene: Scene, by: str | None = None, of_species: Mapping[str, str] | None = None
) -> Inked:
    """Colour a scene's bodies by level, role or species, and return it ready to be drawn.

    The default is by role if the scene has roles, and otherwise by level.
    """
    by = by or default_colouring(offered_by(scene))
    colours, choices, _ = scheme_of_cells(by, scene, of_species)
    wild = palette.WILD if scene.levels.any() else palette.WILD_ALONE
    return ink(scene, choices + 1, colours, wild, by)


def _grades(values: Array, shown: Array) -> tuple[Array, list[str]]:
    """Sort numbers into equal bins, one for each colour of a scale, and label the bins.

    Return each number's bin, and the labels. The bins span the numbers in `shown`, less outliers.
    Their bounds are round, so they seldom change from one frame of a film to the next.
    """
    from matplotlib.ticker import MaxNLocator  # slow to import, and every world imports this file

    known = shown[np.isfinite(shown)]
    known = known[:: len(known) // MAX_SAMPLES + 1] if len(known) else np.zeros(1)
    low, high = np.percentile(known.astype(float), [OUTLYING, 100 - OUTLYING])
    span = high - low or float(known.max()) - low or abs(low) or 1.0
    step = MaxNLocator(N_GRADES, steps=[1, 2, 5, 10]).tick_values(0, span)[1]
    bounds = (floor(low / step) + np.arange(N_GRADES)) * step
    return np.searchsorted(bounds[1:], values, "right"), [f"{each:.6g}+" for each in bounds]


def _grades_of_amounts(amounts: Array, shown: Array) -> tuple[Array, list[str]]:
    """Sort amounts into a bin for each colour of a scale, and return the bins and their labels.

    The bins are equal, unless most of `shown` are far below the largest. Then their bounds go
    1, 2, 5, 10 and so on, or nearly all would have the palest colour.
    """
    sample = shown[:: len(shown) // MAX_SAMPLES + 1] if len(shown) else np.zeros(1)
    middle, high = np.percentile(sample, [50, 100 - OUTLYING])
    if middle * SKEWED >= high:
        return _grades(amounts, shown)
    rounds = np.outer(10.0 ** (floor(log10(high)) + np.arange(-3, 1)), [1, 2, 5]).ravel()
    bounds = rounds[rounds <= high][1 - N_GRADES :]
    return np.searchsorted(bounds, amounts, "right"), [f"{each:.6g}+" for each in (0, *bounds)]


def scheme_of_numbers(title: str, values: Array) -> Scheme:
    """Return a colour for each organism on a scale of some number, with a legend.

    `values` has the number for each organism, or NaN for one that lacks it.
    """
    is_missing = np.isnan(values)
    if np.isin(values, (0, 1)).all():
        colours = [palette.ENERGY[0], palette.ENERGY[-1]]
        grades, labels = values.astype(int), ["0", "1"]
    else:
        colours, (grades, labels) = list(palette.ENERGY), _grades(values, values)
    entries = list(zip(labels, colours, strict=True))
    entries += [("none", palette.NO_AMOUNT)] * bool(is_missing.any())
    choices = np.where(is_missing, len(colours), grades)
    return Scheme([*colours, palette.NO_AMOUNT], choices, Legend(title, entries))


def ink_field(scene: Scene, title: str, values: Array) -> tuple[Inked, Legend]:
    """Colour a scene by a number that a mechanism keeps for each cell, and return it and a legend.

    The numbers' colours replace the background, and show through wild cells.
    """
    is_body, shades = scene.owners >= 0, palette.rgb(*palette.FIELD)
    grades, labels = _grades(values, values[~(is_body | scene.rocks)])
    plain = ink(scene._replace(roles=None), is_body, [palette.ON_A_FIELD], palette.WILD)
    own = len(plain.colours) + grades + N_GRADES * scene.cells
    inks = np.where(is_body | scene.rocks, plain.inks[:-1].reshape(own.shape), own)
    colours = np.vstack([plain.colours, shades, (WILD_SHADE * shades).astype(np.uint8)])
    entries = list(zip(labels, palette.FIELD, strict=True))
    entries += [("body", palette.ON_A_FIELD)] * bool(is_body.any())
    inked = plain._replace(inks=np.append(inks, plain.inks[-1]).astype(np.uint8), colours=colours)
    return inked, Legend(title, entries)


def ink_substance(scene: Scene, name: str, amounts: Array) -> tuple[Inked, Legend]:
    """Colour a scene by the amount of a substance on each cell, and return it and a legend.

    Bodies may cover most of the ground, so the colours show through them too. Seas are grey, since
    their own blue would pass for an amount.
    """
    grades, labels = _grades_of_amounts(amounts, amounts[~scene.rocks])
    is_sea, shades = background.sea_of(scene), palette.FIELD
    plain = ink(scene, scene.owners >= 0, [palette.NO_AMOUNT], palette.WILD)
    plain.inks[:-1][is_sea.ravel()] = 1
    colours = np.vstack([plain.colours, palette.rgb(*shades), WILD_SHADE * palette.rgb(*shades)])

    def graded(offsets: Array) -> Array:
        inks = np.where(scene.rocks.ravel(), plain.inks[:-1], len(plain.colours) + offsets.ravel())
        return np.append(inks, plain.inks[-1]).astype(np.uint8)

    inks = graded(grades + N_GRADES * (scene.owners >= 0))
    inked = plain._replace(inks=inks, background=graded(grades), colours=colours.astype(np.uint8))
    entries = [
        *zip(labels, shades, strict=True),
        *[("sea", palette.NO_AMOUNT)] * bool(is_sea.any()),
    ]
    return inked, Legend(f"{name} on a cell", entries)
