"""Check that a world can take a specimen's learner, genes and memory, since anyone can edit them.

All the organisms whose learner has one label share one memory, and a specimen brings its own copy
of that. So this module also finds the specimens that would lose their copy, and refuses them or
gives their learner a label of its own.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from alife.errors import InputError, suggest
from alife.learners.engine.finding import genes_of
from alife.learners.engine.group import LearnerGroup
from alife.organisms.traits.genes import by_name
from alife.scenario.keys.code import short_name, unused_label
from alife.scenario.keys.events import Event, Place, steps_of
from alife.scenario.keys.organisms import Rival
from alife.scenario.keys.scenario import Scenario, count_founders, founding_specimens
from alife.scenario.keys.specimens import SpecimenKeys, without_shared_keys
from alife.terms import FEATURES, Array, Arrays
from alife.world.placing import learner_for

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


_REMOVE = "Remove it from the specimen, to let it start afresh."


class FittedMemory(NamedTuple):
    """This holds a specimen's memories as flat arrays, of the types that one world uses."""

    memory: Arrays
    shared: Arrays
    mechanisms: dict[str, Arrays]  # by label


def fitted_memory(world: Simulation, wanted: Place) -> FittedMemory:
    """Parse a specimen's memories into arrays that fit a world, without changing that world.

    Refuse a specimen whose learner, senses, genes or array sizes do not match the world's.
    """
    specimen, found = wanted.specimen, learner_for(world, wanted)
    assert specimen
    group = world.learners.group_for(found, world.biology, wanted.heritage.mind)
    try:
        _check_learner(specimen, group)
        _check_senses(specimen, group)
        _check_genes(specimen, world, group)
        own, shared = group.blanks()
        return FittedMemory(
            _arrays("memory", specimen.memory, own, group.indices),
            _arrays("shared", specimen.shared, shared, group.indices),
            _of_mechanisms(specimen, world),
        )
    except ValueError as error:
        raise InputError(f'the specimen "{specimen.name}" does not fit: {error}') from None


def _check_learner(specimen: SpecimenKeys, group: LearnerGroup) -> None:
    """Refuse a specimen whose own learner is not the one that a world would give it.

    The two must have the same name, and agree on each setting that the specimen fixes.
    """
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
    """Refuse a specimen whose memory was learned with other senses than it would have here."""
    here = group.features[len(FEATURES) :]
    if specimen.senses and (specimen.memory or specimen.shared) and specimen.senses != here:
        raise ValueError(
            f"senses: it learned with [{', '.join(specimen.senses)}], and here would have "
            f"[{', '.join(here)}]. Give the world the `organisms.senses` and `organisms.food` "
            "that its own had, or remove its `memory` and `shared`, to let it start afresh."
        )


def _check_genes(specimen: SpecimenKeys, world: Simulation, group: LearnerGroup) -> None:
    """Refuse a specimen with a gene that is out of range, or that it would not have in a world."""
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
    """Parse what each mechanism remembers about a specimen, into arrays by mechanism label."""
    known, found = {each.label: each.memory for each in world.mechanisms}, {}
    for label, given in specimen.mechanisms.items():
        if label not in known:
            raise ValueError(
                f"mechanisms.{label}: this world has no such mechanism. Add it to the scenario, "
                "or remove this key from the specimen."
            )
        ones = {name: np.zeros(rows.shape[1:], rows.dtype) for name, rows in known[label].items()}
        found[label] = _arrays(f"mechanisms.{label}", given, ones, {})
    return found


def _arrays(
    section: str, given: Mapping[str, str], like: Arrays, indices: Mapping[str, range]
) -> Arrays:
    """Parse one of a specimen's memories from text into named arrays.

    Each array must have the size and the type of the array of the same name in `like`.
    """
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
    """Parse one array of a specimen's memory, from the numbers that its file gives as text.

    The result is flat, with the size and the type of the array `like`. A number outside `limits` is
    refused.
    """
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


def check_planned(world: Simulation, scenario: Scenario) -> None:
    """Refuse, before any run, a specimen whose learner, genes or memory the world could not take.

    `world` is an empty world with the scenario's laws. It gains the learners that events bring.
    """
    events = sorted(scenario.events, key=lambda event: event.at)
    for place in filter(None, (*founding_specimens(scenario), *(each.place for each in events))):
        if place.specimen:
            fitted_memory(world, place)
        if isinstance(found := learner_for(world, place), Rival):
            world.admit(found)
    _check_planned_sharing(world, scenario)


def check_shared(world: Simulation, wanted: Place) -> None:
    """Refuse to place a specimen in a world where it would lose its shared memory.

    It would if living organisms whose learner has the same label share a different memory.
    """
    if wanted.specimen and (group := _clashing_group(world, wanted)):
        raise _sharing_error(wanted.specimen.name, group.label)


def _check_planned_sharing(world: Simulation, scenario: Scenario) -> None:
    """Refuse, before any run, a scenario in which a specimen would lose its shared memory.

    It would if organisms whose learner has the same label already share a different memory. `world`
    is an empty world that has all the scenario's learners. Where the answer depends on who is
    alive, as after a `kill` or where the learner goes by level, `check_shared` decides during the
    run.
    """
    assert scenario.organisms
    # By label: the memory that its members were given and the step, or None if that is unknown.
    held: dict[str, tuple[dict[str, str], int] | None] = {}
    if scenario.organisms.has_rivals and count_founders(scenario) and not scenario.start.from_:
        held = dict.fromkeys(str(rival.label) for rival in scenario.organisms.rivals())
    founders = [Event.model_construct(at=0, place=each) for each in founding_specimens(scenario)]
    for event in (*founders, *sorted(scenario.events, key=lambda event: event.at)):
        if event.kill:
            held.clear()
        if (place := event.place) is None:
            continue
        mind, specimen = place.heritage.mind, place.specimen
        group = world.learners.group_for(learner_for(world, place), world.biology, mind)
        if not (specimen and specimen.shared and _is_shared_by_label(group)):
            continue
        # A learner that is frozen keeps the memory that it was given.
        own = specimen.shared, event.at * group.learning
        comes_again = group.learning and not event.kill and len(steps_of(event, scenario.steps)) > 1
        if held.setdefault(group.label, own) != own or comes_again:
            raise _sharing_error(specimen.name, group.label)


def _sharing_error(name: str, label: str) -> InputError:
    """Return the error for a specimen that cannot keep its shared memory.

    Organisms whose learner has this label already share a different one, and a label has only one.
    """
    return InputError(
        f'the specimen "{name}" would lose its `shared` memory, since a label has only one and '
        f'others labelled "{label}" use it. Place the specimen with a label of its own, as in '
        "`learner: {name: LEARNER, label: guest}`, which an event at step 0 can do for founders. "
        "Or remove its `shared`, so that it shares theirs."
    )


def with_own_label(world: Simulation, wanted: Place) -> Place:
    """Give a specimen's learner a label of its own, if it would otherwise lose its shared memory.

    `wanted` is the request to place the specimen, and is returned with that label. A label that the
    user chose is kept. Copies of one specimen get the same label for as long as the organisms with
    that label have learned nothing more.
    """
    if wanted.learner is not None or not (group := _clashing_group(world, wanted)):
        return wanted
    labels = world.learners.distinct_labels
    for other in world.learners.groups:
        is_alike = (other.rival.name, other.settings) == (group.rival.name, group.settings)
        if is_alike and other.label.startswith(f"{group.label}#"):
            beside = wanted.model_copy(update={"learner": other.label})
            if not _clashing_group(world, beside):
                return beside
    assert world.current.organisms
    rivals = (*without_shared_keys(world.current.organisms).rivals(), *world.learners.invaders)
    given = next(rival for rival in rivals if rival.label == group.label)
    own = {"label": unused_label(group.label, labels), "settings": group.rival.settings}
    learner = given.model_copy(update=own | {"name": group.rival.name})
    return wanted.model_copy(update={"learner": learner})


def _is_shared_by_label(group: LearnerGroup) -> bool:
    """Return whether all of a learner's organisms share one memory, and not one to each lineage."""
    return group.shared_by(lineage=0)[1]


def _clashing_group(world: Simulation, wanted: Place) -> LearnerGroup | None:
    """Return the learner's group that a specimen would join, if that would cost it its memory.

    It would if the group's living organisms share a memory that differs from the shared memory that
    the specimen brings. Otherwise return None.
    """
    if not (wanted.specimen and wanted.specimen.shared):
        return None
    shared = fitted_memory(world, wanted).shared
    group = world.learners.group_for(
        learner_for(world, wanted), world.biology, wanted.heritage.mind
    )
    world.bury_dead()
    if not group.has_members or not _is_shared_by_label(group):
        return None
    theirs = group.shared_by(lineage=0)[0]
    is_same = all(np.array_equal(theirs[name].ravel(), shared[name]) for name in shared)
    return None if is_same else group
