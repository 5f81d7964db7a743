"""Decide which learner a placed organism gets, and so which learners a world will come to have.

An *invader* is a learner that is placed in a world, and is not among its `organisms.learners`.
"""

from collections.abc import Sequence

from alife.errors import suggest
from alife.scenario.keys.code import LADDER, LEARNERS, code_name, is_own, short_name
from alife.scenario.keys.events import Place
from alife.scenario.keys.organisms import Organisms, Rival, completed_rival, with_rungs
from alife.scenario.keys.scenario import Scenario, founding_specimens
from alife.scenario.keys.specimens import SpecimenKeys


def learner_to_place(place: Place, biology: Organisms, invaders: Sequence[Rival]) -> str | Rival:
    """Decide which learner is given to the organisms that an event or a scenario's start places.

    Return its label if the world has it already, or a Rival if it is new. `biology` is the
    `organisms` section that the world began with, and `invaders` are the learners that have been
    placed in it since. A learner that cannot be placed raises a ValueError.
    """
    residents = biology.rivals()
    known = {str(rival.label): rival for rival in (*residents, *invaders)}
    given, level = place.learner, place.heritage.mind
    if given is None and place.specimen and place.specimen.learner:
        given = learner_of(place.specimen, [*known.values()])
    if given is None:
        if biology.has_rivals and len(residents) > 1:
            raise ValueError(f"say which learner they have. Choose from: {', '.join(known)}.")
        return str(residents[level - 1 if biology.learners == "ladder" else 0].label)
    if isinstance(given, str):
        given = known.get(given) or Rival(name=_learner_name(given, list(known)))
    label = given.label or short_name(given.name)
    if biology.learners == "ladder" and label in LADDER and label != LADDER[level - 1]:
        label += "#2"  # or the ladder would give its offspring the learner of their level
    wanted = given.model_copy(update={"label": label})
    if label not in known and given.name == "ladder":
        raise ValueError("a ladder cannot invade. List it in organisms.learners, or name one rung.")
    if label not in known:
        return wanted
    if _as_it_acts(biology, wanted) != _as_it_acts(biology, known[label]) and given != Rival(
        name=known[label].name
    ):
        raise ValueError(f'this world has another learner labelled "{label}". Give this a `label`.')
    return label


def learner_of(specimen: SpecimenKeys, known: Sequence[Rival]) -> Rival:
    """Find the learner for a specimen, which is a saved organism, in the world that it joins.

    It is the first of the world's `known` learners that has the name and the settings which the
    specimen gives, or else the built-in one of that name. A specimen never brings in code of its
    own.
    """
    name = str(specimen.learner)
    for rival in known:
        if short_name(rival.name) == name and specimen.settings.items() <= rival.settings.items():
            return rival
    if name.lower() not in LEARNERS:
        raise ValueError(
            f'{specimen.name} has the learner "{name}", which is neither built in nor in this '
            f"world. For your own, give it to `place` as `learner: FILE.py:{name}`. "
            + suggest(name, LEARNERS)
        )
    return Rival(name=name, settings=specimen.settings)


def _learner_name(given: str, labels: Sequence[str]) -> str:
    try:
        return code_name(given, "learner", LEARNERS)
    except ValueError:
        if is_own(given) or given.endswith(".py"):
            raise
        hint = suggest(given, dict.fromkeys([*labels, *LEARNERS]))
        raise ValueError(f'there is no learner or label "{given}". {hint}') from None


def _as_it_acts(biology: Organisms, rival: Rival) -> Rival:
    """Return a copy of a learner's entry in a scenario that can be compared with another entry.

    The copy has every key set, and no file path in its name.
    """
    return completed_rival(biology, rival).model_copy(update={"name": short_name(rival.name)})


def invaders_of(scenario: Scenario) -> list[Rival]:
    """Return a scenario's invaders: the learners placed in its world, beyond `organisms.learners`.

    Those that it inherits from a stored world come first, and then those that it places, in order.
    """
    invaders = list(scenario.start.learners)
    events = sorted(scenario.events, key=lambda event: event.at)
    for place in (*founding_specimens(scenario), *(event.place for event in events)):
        if place and scenario.organisms:
            found = learner_to_place(place, scenario.organisms, invaders)
            invaders += [found] if isinstance(found, Rival) else []
    return invaders


def learners_of(scenario: Scenario) -> list[Rival]:
    """Return every learner that a run can have, invaders too, as Rivals with every key set."""
    if (biology := scenario.organisms) is None:
        return []
    return [*biology.rivals(), *(completed_rival(biology, each) for each in invaders_of(scenario))]


def rungs_of(scenario: Scenario) -> list[Rival]:
    """Return every learner that a run can have, with `ladder` expanded to each level's learner."""
    return with_rungs(scenario.organisms, learners_of(scenario)) if scenario.organisms else []


def code_named_in(scenario: Scenario) -> list[str]:
    """Return the names of all of a scenario's learners and mechanisms."""
    return [each.name for group in (learners_of(scenario), scenario.mechanisms) for each in group]
