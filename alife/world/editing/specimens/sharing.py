"""Keeping a specimen's `shared` memory, of which each label has only one."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from alife.errors import InputError
from alife.learners.engine.group import LearnerGroup
from alife.scenario.schema.code_names import unused_label
from alife.scenario.schema.events import Event, Place, steps_of
from alife.scenario.schema.scenario import Scenario, count_founders, founding_specimens
from alife.scenario.schema.specimens import as_listed
from alife.world.editing.placing import learner_for
from alife.world.editing.specimens.fitting import fitted

if TYPE_CHECKING:
    from alife.world.simulation import Simulation


def check_shared(world: Simulation, wanted: Place) -> None:
    """Refuse to place a specimen among living organisms of its label that share another memory."""
    if wanted.specimen and (group := _clashing_group(world, wanted)):
        raise cannot_share(wanted.specimen.name, group.label)


def check_planned_sharing(world: Simulation, scenario: Scenario) -> None:
    """Refuse, before any run, a specimen whose label will have members with another memory.

    `world` is an empty one that has all the scenario's learners. Where that depends on who is
    alive, as after a `kill` or on a ladder, it is left to `check_shared`.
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
        if not (specimen and specimen.shared and is_shared_by_label(group)):
            continue
        # A learner that is frozen keeps the memory that it was given.
        own = specimen.shared, event.at * group.learning
        comes_again = group.learning and not event.kill and len(steps_of(event, scenario.steps)) > 1
        if held.setdefault(group.label, own) != own or comes_again:
            raise cannot_share(specimen.name, group.label)


def cannot_share(name: str, label: str) -> InputError:
    return InputError(
        f'the specimen "{name}" would lose its `shared` memory, since a label has only one and '
        f'others labelled "{label}" use it. Place the specimen with a label of its own, as in '
        "`learner: {name: LEARNER, label: guest}`, which an event at step 0 can do for founders. "
        "Or remove its `shared`, so that it shares theirs."
    )


def kept_apart(world: Simulation, wanted: Place) -> Place:
    """Give a specimen a label under which it keeps its `shared`, unless the user has chosen one.

    Copies of one specimen get the same label for as long as that label has learned nothing more.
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
    rivals = (*as_listed(world.current.organisms).rivals(), *world.learners.invaders)
    given = next(rival for rival in rivals if rival.label == group.label)
    own = {"label": unused_label(group.label, labels), "settings": group.rival.settings}
    learner = given.model_copy(update=own | {"name": group.rival.name})
    return wanted.model_copy(update={"learner": learner})


def is_shared_by_label(group: LearnerGroup) -> bool:
    """Tell whether the whole label shares one memory, and not each lineage one of its own."""
    return group.shared_by(lineage=0)[1]


def _clashing_group(world: Simulation, wanted: Place) -> LearnerGroup | None:
    """Return the group that a specimen would join, if its living members share another memory."""
    if not (wanted.specimen and wanted.specimen.shared):
        return None
    shared = fitted(world, wanted).shared
    group = world.learners.group_for(
        learner_for(world, wanted), world.biology, wanted.heritage.mind
    )
    world.drop_dead()
    if not group.has_members or not is_shared_by_label(group):
        return None
    theirs = group.shared_by(lineage=0)[0]
    is_same = all(np.array_equal(theirs[name].ravel(), shared[name]) for name in shared)
    return None if is_same else group
