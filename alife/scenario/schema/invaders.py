"""Which learner a placed organism gets, and so which learners a world will come to have."""

from collections.abc import Sequence

from alife.errors import suggest
from alife.scenario.schema.code_names import LADDER, LEARNERS, code_name, is_own, short_name
from alife.scenario.schema.events import Place
from alife.scenario.schema.organisms import Organisms, Rival, completed, with_rungs
from alife.scenario.schema.scenario import Scenario, founding_specimens
from alife.scenario.schema.specimens import SpecimenKeys


def learner_to_place(place: Place, biology: Organisms, invaders: Sequence[Rival]) -> str | Rival:
    """The label of one that the world has, or a new invader. A problem is a ValueError.

    `biology` is the one that the world began with, and `invaders` those that have come since.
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
    """The first of these that is like its own, or else a built-in one. It never names new code."""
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
    """Less the path of its file, which a copy of the world may have elsewhere."""
    return completed(biology, rival).model_copy(update={"name": short_name(rival.name)})


def invaders_of(scenario: Scenario) -> list[Rival]:
    """Those that it starts with, and then those that its events bring, in order of arrival."""
    invaders = list(scenario.start.learners)
    events = sorted(scenario.events, key=lambda event: event.at)
    for place in (*founding_specimens(scenario), *(event.place for event in events)):
        if place and scenario.organisms:
            found = learner_to_place(place, scenario.organisms, invaders)
            invaders += [found] if isinstance(found, Rival) else []
    return invaders


def learners_of(scenario: Scenario) -> list[Rival]:
    """All that a run can have, with nothing left unset."""
    if (biology := scenario.organisms) is None:
        return []
    return [*biology.rivals(), *(completed(biology, each) for each in invaders_of(scenario))]


def rungs_of(scenario: Scenario) -> list[Rival]:
    """The same, with each rung of a rival `ladder` in its place."""
    return with_rungs(scenario.organisms, learners_of(scenario)) if scenario.organisms else []


def code_named_in(scenario: Scenario) -> list[str]:
    """The names of its learners and mechanisms."""
    return [each.name for group in (learners_of(scenario), scenario.mechanisms) for each in group]
