"""Whether a specimen's genes and memory fit a world. They may come from anybody's editor."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.errors import InputError, suggest
from alife.learners.engine.finding import genes_of
from alife.learners.engine.group import LearnerGroup
from alife.organisms.genes import by_name
from alife.scenario.schema.code_names import short_name
from alife.scenario.schema.events import Place
from alife.scenario.schema.specimens import SpecimenKeys
from alife.terms import FEATURES, Array, Arrays
from alife.world.editing.placing import learner_for

if TYPE_CHECKING:
    from alife.world.simulation import Simulation

_REMOVE = "Remove it from the specimen, to let it start afresh."


class Fitted(NamedTuple):
    """Each array is flat, and of the type that the world keeps it in."""

    memory: Arrays
    shared: Arrays
    mechanisms: dict[str, Arrays]  # by label


def fitted(world: Simulation, wanted: Place) -> Fitted:
    """Return a specimen's arrays as this world keeps them, or refuse it. Nothing changes."""
    specimen, found = wanted.specimen, learner_for(world, wanted)
    assert specimen
    group = world.learners.group_for(found, world.biology, wanted.heritage.mind)
    try:
        _check_learner(specimen, group)
        _check_senses(specimen, group)
        _check_genes(specimen, world, group)
        own, shared = group.blanks()
        return Fitted(
            _arrays("memory", specimen.memory, own, group.indices),
            _arrays("shared", specimen.shared, shared, group.indices),
            _of_mechanisms(specimen, world),
        )
    except ValueError as error:
        raise InputError(f'the specimen "{specimen.name}" does not fit: {error}') from None


def _check_learner(specimen: SpecimenKeys, group: LearnerGroup) -> None:
    name = short_name(group.rival.name)
    if (specimen.learner or name).lower() != name.lower():
        raise ValueError(
            f'its learner is "{specimen.learner}", and not "{name}". To give it another, change '
            "its `learner`, and remove its `memory`, its `shared` and its old learner's `genes`."
        )
    for key, value in specimen.settings.items():
        if group.constants.get(key) != value:
            raise ValueError(
                f'settings.{key}: "{group.label}" does not have this fixed at {value:g}. Give it '
                "that setting or, if the setting evolves, move it to the specimen's `genes`."
            )


def _check_senses(specimen: SpecimenKeys, group: LearnerGroup) -> None:
    """Refuse memory that is of the right size, but is about other senses."""
    here = group.features[len(FEATURES) :]
    if specimen.senses and (specimen.memory or specimen.shared) and specimen.senses != here:
        raise ValueError(
            f"senses: it learned with [{', '.join(specimen.senses)}], and here would have "
            f"[{', '.join(here)}]. Give the world the `organisms.senses` and `organisms.food` "
            "that its own had, or remove its `memory` and `shared`, to let it start afresh."
        )


def _check_genes(specimen: SpecimenKeys, world: Simulation, group: LearnerGroup) -> None:
    genes = [gene for gene in world.population.gene_list if gene.learner is None]
    genes += genes_of(group.rival, type(group.learner), 0)
    places = by_name(genes, 0)
    for name, value in specimen.genes.items():
        if name not in places:
            hint = suggest(name, places)
            raise ValueError(f"genes.{name}: it would have no such gene here. Remove it. {hint}")
        gene = genes[places[name]]
        if not np.float32(gene.low) <= np.float32(value) <= np.float32(gene.high):
            raise ValueError(f"genes.{name}: must be from {gene.low:g} to {gene.high:g}.")


def _of_mechanisms(specimen: SpecimenKeys, world: Simulation) -> dict[str, Arrays]:
    known, found = {each.label: each.memory for each in world.mechanisms}, {}
    for label, given in specimen.mechanisms.items():
        if label not in known:
            raise ValueError(
                f"mechanisms.{label}: this world has none such. Add it, or remove this."
            )
        ones = {name: np.zeros(rows.shape[1:], rows.dtype) for name, rows in known[label].items()}
        found[label] = _arrays(f"mechanisms.{label}", given, ones, {})
    return found


def _arrays(
    section: str, given: Mapping[str, str], like: Arrays, indices: Mapping[str, range]
) -> Arrays:
    arrays = {}
    for name, text in given.items():
        try:
            if name not in like:
                hint = suggest(name, like) if like else _REMOVE
                raise ValueError(f"nothing of this name is kept here. {hint}")
            arrays[name] = _array(text.split(), like[name], indices.get(name))
        except ValueError as error:
            raise ValueError(f"{section}.{name}: {error}") from None
    return arrays


def _array(words: list[str], like: Array, limits: range | None) -> Array:
    if len(words) != like.size:
        raise ValueError(
            f"it has {len(words):,} numbers, and here there must be {like.size:,}. A learner keeps "
            "more with `organisms.senses`, or where food is of two kinds. So use a world that has "
            "these as the specimen's own had, or remove this from it, to let it start afresh."
        )
    try:
        with np.errstate(over="raise"):
            array = np.array(words, like.dtype)
    except (ValueError, OverflowError, FloatingPointError):
        raise ValueError(f"each number must fit the type {like.dtype}. {_REMOVE}") from None
    if np.isnan(array).any():
        raise ValueError(f"it holds NaN. {_REMOVE}")
    if limits and not limits[0] <= array.min() <= array.max() <= limits[-1]:
        raise ValueError(f"each number must be from {limits[0]} to {limits[-1]}. {_REMOVE}")
    return array
