"""Say which keys a search may change, and make the scenario for each setting of them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from alife.errors import InputError, suggest
from alife.experiments.planning.setups import set_up
from alife.scenario.design.ranges import Range
from alife.scenario.design.search import Search, trial_values
from alife.scenario.design.sweep import UNSWEPT, Variant, column_of, is_whole, varied
from alife.scenario.keys.code import LEARNERS
from alife.scenario.keys.organisms import with_rungs
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.reading.layers import look_up
from alife.scenario.written import place_of
from alife.searches.methods.protocol import Axis, Point
from alife.settings import Setting, Switch
from alife.values import plain_key

DECADES = 4  # the most that the range of a learner's setting spans
LOG_FROM = 20  # the ratio of a range's ends from which it is searched on a logarithmic scale
NUDGE = 1e-6  # the share of a range by which a value is tried beyond its end


class Space(NamedTuple):
    """A space is the keys that a search may change. Tuning has one for each learner."""

    axes: list[Axis]
    own: Point | None  # the scenario's own values, if each is a number
    measure: Any
    filters: dict[str, Any]
    learner: str | None = None
    is_rival: bool = False  # whether the world has this learner, in every variant

    def values_at(self, point: Point | None) -> dict[str, float]:
        """Return one setting of the searched keys as a dict, by the name of each key's column.

        A `point` of None stands for the scenario's own values.
        """
        values = zip(self.axes, (self.own or ()) if point is None else point, strict=False)
        return {axis.name: int(each) if axis.whole else float(each) for axis, each in values}

    def scenario_at(self, scenario: Scenario, point: Point | None) -> Scenario:
        """Return a scenario with the searched keys set to `point`, or refuse it as invalid."""
        values: dict[str, Any] = {} if point is None else self.values_at(point)
        if self.learner:
            settings = {name.rpartition(".")[2]: value for name, value in values.items()}
            values = _tuned(scenario, self.learner, settings)
        return varied(scenario, scenario.model_dump(exclude=DESIGN_KEYS), values)


Spaces = dict[str | None, Space]  # by the learner that is tuned, or one under None


def spaces_of(search: Search, swept: Sequence[Scenario], measure: Any) -> Spaces:
    """Return the keys that a search may change, with their ranges and the measure to read.

    `swept` has the scenario of each variant of the sweep.
    """
    scenario = swept[0]
    if search.learners:
        for key in search.ranges:
            if key.rpartition(".")[0] not in search.learners:
                raise InputError(
                    f"{place_of(key)}search.keys.{key}: name a learner that is tuned and its "
                    f"setting, like {search.learners[0]}.SETTING."
                )
        return {name: _learner_space(search, swept, name, measure) for name in search.learners}
    axes, document = [], scenario.model_dump()
    for key, span in search.ranges.items():
        (_, valid), *_ = trial_values(scenario, key, span)
        if setting := _learner_setting(scenario, key):
            _check_range(key, span, setting)
        axis = _axis(column_of(key), span, is_whole(look_up(valid.model_dump(), key)))
        axes.append(axis._replace(limits=_limits(scenario, key, axis)))
    own = tuple(look_up(document, key) for key in search.ranges)
    has_own = all(type(each) in (int, float) for each in own)
    return {None: Space(axes, own if has_own else None, measure, search.filters)}


def _axis(name: str, span: Range, whole: bool = False) -> Axis:
    low, high = sorted((span.first, span.last))
    return Axis(name, low, high, span.log, whole)


def _limits(scenario: Scenario, key: str, axis: Axis) -> tuple[float, ...]:
    """Return the ends of a key's range that are valid, while a value just beyond them is not."""
    base = scenario.model_dump(exclude=DESIGN_KEYS)

    def is_valid(value: float) -> bool:
        try:
            set_up([Variant(UNSWEPT, {}, varied(scenario, base, {key: value}))], runs_here=False)
        except InputError:
            return False
        return True

    step = 1 if axis.whole else NUDGE * (axis.low if axis.log else axis.high - axis.low)
    beyond = {axis.low: axis.low - step, axis.high: axis.high + step}
    return tuple(end for end, value in beyond.items() if not is_valid(value) and is_valid(end))


def _declared(learner: str) -> Mapping[str, Setting]:
    from alife.learners.engine.finding import find_learner  # which loads Numba

    return find_learner(learner, {}).settings


def _learner_setting(scenario: Scenario, key: str) -> Setting | None:
    """Return the learner's setting that a scenario's key stands for, or None for any other key."""
    biology, wanted = scenario.organisms, plain_key(column_of(key))
    if biology is None or not wanted.startswith("organisms.") or ".settings." not in wanted:
        return None
    for rival in with_rungs(biology, biology.rivals()):
        for name, setting in _declared(rival.name).items():
            paths = (f"settings.{rival.name}.{name}", f"learners.{rival.label}.settings.{name}")
            if wanted in (plain_key(f"organisms.{each}") for each in paths):
                return setting
    return None


def _check_range(key: str, span: Range, setting: Setting) -> None:
    """Refuse a range that goes beyond the limits that a learner declares for its setting."""
    if not all(setting.low <= end <= setting.high for end in (span.first, span.last)):
        raise InputError(
            f"{place_of(key)}search.keys.{key}: this setting can go only from {setting.low:g} to "
            f"{setting.high:g}, but its range is {span.first:g} to {span.last:g}. Narrow the range."
        )


def _learner_space(search: Search, swept: Sequence[Scenario], label: str, measure: Any) -> Space:
    scenario = swept[0]
    if scenario.organisms is None:
        raise InputError("search.tune: the bare automaton has no learners. Switch organisms on.")
    world = Space([], (), None, {}, label).scenario_at(scenario, None).organisms
    assert world
    rival = next(each for each in world.rivals() if each.label == label)
    declared, ranges = _declared(rival.name), {}
    for key, span in search.ranges.items():
        whose, _, name = key.rpartition(".")
        if whose != label:
            continue
        if name not in declared:
            hint = suggest(name, declared)
            raise InputError(f'{place_of(key)}search.keys: {label} has no setting "{name}". {hint}')
        _check_range(key, span, declared[name])
        ranges[name] = span
    ranges = ranges or {
        name: _range_of(each)
        for name, each in declared.items()
        if not isinstance(each, Switch) and each.low < each.high
    }
    own = tuple(rival.settings.get(name, declared[name].start) for name in ranges)
    usual = "score" if world.reference else "share" if len(world.rivals()) > 1 else "organisms"
    filters = search.filters | ({"learner": label} if len(world.rivals()) > 1 else {})
    axes = [
        _axis(f"{label}.{name}", span)._replace(limits=(declared[name].low, declared[name].high))
        for name, span in ranges.items()
    ]
    is_rival = all(
        each.organisms and label in [rival.label for rival in each.organisms.rivals()]
        for each in swept
    )
    return Space(axes, own, measure or usual, filters, label, is_rival)


def _range_of(setting: Setting) -> Range:
    """Return the range in which a learner's setting is tuned, from the limits that it declares.

    A range of many powers of ten is cut to four, and is searched on a logarithmic scale.
    """
    low, high = setting.low, setting.high
    if low > 0:
        return Range(low, min(high, low * 10**DECADES), high / low >= LOG_FROM)
    if low == 0 and 0 < setting.start < high / LOG_FROM:  # so its small values are what matter
        top = min(high, setting.start * 10 ** (DECADES // 2))
        return Range(top / 10**DECADES, top, True)
    return Range(low, high, False)


def _tuned(scenario: Scenario, label: str, settings: Mapping[str, float]) -> dict[str, Any]:
    """Return the overrides that give a learner these settings, and keep them from mutating.

    A learner that the world lacks takes the place of the world's own.
    """
    biology = scenario.organisms
    assert biology
    rivals = biology.rivals()
    labels = [each.label for each in rivals]
    changes: dict[str, Any] = {}
    if label not in labels:
        if label not in LEARNERS:
            hint = suggest(label, dict.fromkeys([*map(str, labels), *LEARNERS]))
            raise InputError(f'search.tune: there is no learner "{label}". {hint}')
        changes = {"learners": [{"name": label, "settings": settings}], "fixed": [label]}
    elif isinstance(biology.learners, str):
        changes = {"settings": {rivals[labels.index(label)].name: settings}}
    else:
        listed = [each.model_dump() for each in biology.learners]
        if (n := labels.index(label)) >= len(listed) or with_rungs(biology, [rivals[n]])[1:]:
            raise InputError(
                f"search.tune: {label} is a yardstick or a ladder, and cannot be tuned."
            )
        listed[n]["settings"] |= settings
        changes = {"learners": listed}
    return {"organisms": {"fixed": list(dict.fromkeys([*biology.fixed, label]))} | changes}
