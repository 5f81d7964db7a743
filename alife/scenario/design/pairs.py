"""`pairs`: an arena of two for each pair of some learners."""

from collections.abc import Mapping
from itertools import combinations
from typing import Any

from alife.errors import InputError
from alife.scenario.design.ranges import Options
from alife.scenario.reading.entries import field
from alife.scenario.reading.layers import overlay
from alife.scenario.schema.code_names import short_name
from alife.scenario.schema.organisms import MAX_RIVALS
from alife.scenario.written import place_of
from alife.values import as_list, plain_key


def is_pairs(key: str, given: Any) -> bool:
    of_learners = plain_key(key).endswith("organisms.learners")
    return of_learners and isinstance(given, Mapping) and "pairs" in map(plain_key, given)


def read_pairs(given: Mapping[str, Any], where: str) -> list[list[Any]]:
    """Every pair of the learners or, if opponents are named, each learner with each of those."""
    options = Options(given, where, ("pairs", "against", "frozen_against"))
    learners = options.get("pairs", _learners)
    against: list[Any] = options.get("against", _learners, [])
    frozen_against: list[Any] = options.get("frozen_against", _learners, [])
    if not against and not frozen_against:
        if len(learners) < 2:
            raise InputError(f"{place_of(*given)}{where}.pairs: list at least two learners.")
        return [list(pair) for pair in combinations(learners, 2)]
    return [
        [entrant, opponent]
        for learner in learners
        for entrant, opponents in ((learner, against), (_frozen(learner), frozen_against))
        for opponent in opponents
    ]


def _learners(given: Any) -> list[Any]:
    learners = list(as_list(given))
    if not 1 <= len(learners) <= MAX_RIVALS:
        raise ValueError(f"list from 1 to {MAX_RIVALS} learners.")
    return learners


def _frozen(learner: Any) -> dict[str, Any]:
    rival = learner if isinstance(learner, Mapping) else {"name": learner}
    name = field(rival, "name")
    label = field(rival, "label") or getattr(name, "__name__", short_name(str(name)))
    return overlay(rival, {"label": f"frozen {label}", "learning": False})
