"""Follow the formulas in a scenario's events, as those are checked, respelled or dropped."""

from collections.abc import Sequence

from alife.scenario.keys.parameters import Formula
from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.arithmetic import origin_of
from alife.scenario.timeline.changes import key_of, path_of, world_keys_of
from alife.scenario.written import place_of
from alife.values import ScenarioError


def with_formulas_respelled(scenario: Scenario) -> Scenario:
    """Return a scenario whose formulas spell the keys that events set as the checked events do."""
    if not any(map(_is_of_a_change, scenario.formulas)):
        return scenario
    world = world_keys_of(scenario)

    def respelled(formula: Formula) -> Formula:
        key = key_of(world, path_of(world, ".".join(formula.path[3:])))
        return formula.model_copy(update={"path": (*formula.path[:3], *key.split("."))})

    formulas = (respelled(each) if _is_of_a_change(each) else each for each in scenario.formulas)
    return scenario.model_copy(update={"formulas": tuple(sorted(formulas, key=lambda f: f.path))})


def _is_of_a_change(formula: Formula) -> bool:
    return formula.path[:1] == ("events",) and formula.path[2:3] == ("set",)


def with_formula_named(error: ScenarioError, scenario: Scenario) -> ScenarioError:
    """Return an error about an event's `set`, with the line and the text of the formula at fault.

    Any other error is returned as it is.
    """
    path = tuple(map(str, error.path))
    for each in filter(_is_of_a_change, scenario.formulas):
        last_key = next((part for part in reversed(each.path) if part.isidentifier()), "")
        is_of_the_key = each.path[:3] == path and last_key in str(error).partition(": ")[0]
        if is_of_the_key and f'but is "{each.value:.12g}' in str(error):
            message = f"{error}{origin_of(each.text, scenario.parameters)}"
            return ScenarioError(error.path, message, place_of(each.text) or error.place)
    return error


def formulas_with_events(scenario: Scenario, kept: Sequence[int]) -> tuple[Formula, ...]:
    """Return a scenario's formulas as they are once only the events at these positions are left."""
    moved: dict[tuple[str, ...], tuple[str, ...]] = {
        ("events", str(old)): ("events", str(new)) for new, old in enumerate(kept)
    }
    return tuple(
        each.model_copy(update={"path": moved.get(each.path[:2], each.path[:2]) + each.path[2:]})
        for each in scenario.formulas
        if each.path[:1] != ("events",) or each.path[:2] in moved
    )
