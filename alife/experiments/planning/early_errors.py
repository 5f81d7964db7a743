"""Refuse, before a batch starts, whatever is sure to fail in one of its runs.

The model needs Numba, which is slow to import, so it is imported only by a check that needs it.
"""

import inspect
import warnings
from collections.abc import Iterator, Mapping

import numpy as np

from alife.errors import InputError
from alife.jit import threads
from alife.scenario.design.sweep import UNSWEPT, Variant, column_of
from alife.scenario.keys.code import is_own, short_name
from alife.scenario.keys.events import happens_by
from alife.scenario.keys.invaders import code_named_in, learners_of
from alife.scenario.keys.scenario import Scenario, count_founders, count_pens
from alife.scenario.maps.atlas import atlas_of, check_maps_are_stored
from alife.scenario.maps.overruled import check_own_climate
from alife.scenario.written import place_of
from alife.settings import non_default
from alife.world.pattern import starting_pattern

# The most places that each of these can make unfit for a founder.
SPOILED_BY_A_ROCK, SPOILED_BY_A_FOUNDER, SPOILED_BY_A_ROW, SPOILED_BY_A_WALL = 10, 19, 12, 4


def check_variant(variant: Variant, fitted: set[object]) -> None:
    """Refuse a variant that is sure to fail in one of its runs.

    One check is that the rocks and the first organisms fit in the world. The set `fitted` remembers
    the combinations of world and seed that have passed it, since variants often share them. New
    ones are added to it.
    """
    scenario = variant.scenario
    if scenario.start.pattern is not None and not scenario.start.from_:
        starting_pattern(scenario)
    if scenario.start.from_:
        check_maps_are_stored(scenario)
    else:
        atlas_of(scenario)  # which refuses a bad map
    check_own_climate(scenario)
    _check_sweep_leaves_keys(variant)
    if scenario.mechanisms:
        _check_mechanisms(scenario)
    _check_learners(scenario)
    has_senses = scenario.organisms and scenario.organisms.senses
    if has_senses or scenario.mechanisms or any(map(is_own, code_named_in(scenario))):
        from alife.world.own_code import check_senses, gene_columns

        check_senses(scenario)
        gene_columns(scenario)  # which refuses two genes of one name
    if scenario.start.specimens or any(e.place and e.place.specimen for e in scenario.events):
        from alife.world.own_code import check_specimens

        check_specimens(scenario)
    _check_late_events(scenario)
    threads.n_threads(2, 1)  # which refuses a bad ALIFE_THREADS
    if scenario.start.from_ or not _is_crowded(scenario):
        return
    for seed in range(scenario.seed, scenario.seed + scenario.replicates):
        start = (
            scenario.world,
            scenario.geography,
            count_founders(scenario),
            count_pens(scenario),
            seed,
        )
        if start not in fitted:
            try:
                _lay_out(scenario, seed)
            except InputError as error:
                which = "" if variant.name == UNSWEPT else f', variant "{variant.name}"'
                raise InputError(f"{scenario.name}{which}, seed {seed}: {error}") from None
            fitted.add(start)


def _check_mechanisms(scenario: Scenario) -> None:
    from alife.mechanisms.finding import find_mechanism
    from alife.world.branch import check_mechanism_settings
    from alife.world.own_code import check_mechanisms

    check_mechanisms(scenario)
    if scenario.start.from_:
        check_mechanism_settings(scenario)
    for entry in scenario.mechanisms:
        calls = {"__init__": (), "apply": ("now",), "measure": ("now",)}
        for problem in _wrong_signatures(find_mechanism(entry.name, entry.settings), calls):
            raise InputError(f'mechanism "{entry.label}": {problem}')


def _check_learners(scenario: Scenario) -> None:
    for name, settings in scenario.organisms.settings.items() if scenario.organisms else ():
        _check_learner(name, settings, learns=False)
    for rival in learners_of(scenario):
        _check_learner(rival.name, rival.settings, bool(rival.learning))


def _check_learner(name: str, settings: Mapping[str, float], learns: bool) -> None:
    if not is_own(name) and not non_default(name, settings):
        return
    from alife.learners.engine.finding import find_learner

    calls: dict[str, tuple[str, ...]] = {"__init__": (), "act": ("turn",)}
    if learns:
        calls |= dict.fromkeys(("learn", "trade"), ("turn", "outcome"))
    kind = find_learner(name, settings)  # which checks the settings
    for problem in _wrong_signatures(kind, calls) if is_own(name) else ():
        raise InputError(f'learner "{short_name(name)}": {problem}')


def _wrong_signatures(kind: type, calls: dict[str, tuple[str, ...]]) -> Iterator[str]:
    """Yield an error message for each method of a user's class that has the wrong arguments.

    `kind` is the class. `calls` gives, by method name, the arguments that alife will pass.
    """
    for name, arguments in calls.items():
        if inspect.isfunction(method := inspect.getattr_static(kind, name)):
            try:
                inspect.signature(method, follow_wrapped=False).bind("self", *arguments)
            except TypeError:
                wanted = f"def {name}({', '.join(['self', *arguments])}):"
                yield f"`{name}` takes other arguments than it will be given. Write `{wanted}`"


def _check_sweep_leaves_keys(variant: Variant) -> None:
    """Refuse a scenario that sets a key which its inherited sweep overrides in every variant.

    A single world has no sweep and takes such a key, so only a batch refuses it.
    """
    for key in variant.scenario.notes.always_swept:
        if column_of(key) in variant.values:
            raise InputError(
                f"{place_of(key)}{key} has no effect, since the inherited sweep or sample sets "
                "it in every variant. Leave it out, or drop that with `inherit_sweep: false`."
            )


def _check_late_events(scenario: Scenario) -> None:
    """Refuse a scenario with an event that falls after its last step.

    If the user set `steps` themselves, only warn: a run that is cut short on purpose keeps its
    later events, for when it is extended.
    """
    late = [event.at for event in scenario.events if not happens_by(event, scenario.steps)]
    if not late:
        return
    ends = f"the run ends at step {scenario.steps:,}, so an event at step {min(late):,}"
    if scenario.steps == scenario.notes.unchosen_steps:
        raise InputError(
            f"{ends} would not happen. Raise `steps`, or lower its `at`. To stop before the event "
            f"and go on later, set `steps: {scenario.steps}` yourself."
        )
    warnings.warn(f"{ends} happens only if you extend the run or branch from it.", stacklevel=1)


def _is_crowded(scenario: Scenario) -> bool:
    """Say whether a scenario's rocks and first organisms might not all fit in its world.

    If so, placing them must be tried with each seed. While a tenth of the world stays free, placing
    does not fail in practice.
    """
    world, n_founders = scenario.world, count_founders(scenario)
    if scenario.geography and n_founders:
        return True
    spoiled = SPOILED_BY_A_ROCK * world.rocks + SPOILED_BY_A_FOUNDER * n_founders
    spoiled += SPOILED_BY_A_ROW * world.height + 2 * world.width  # the edges and the clear path
    spoiled += SPOILED_BY_A_WALL * world.height * count_pens(scenario)
    return bool(world.rocks or n_founders) and spoiled > 0.9 * world.n_cells


def _lay_out(scenario: Scenario, seed: int) -> None:
    """Try placing a scenario's rocks and first organisms, and raise an error if they do not fit."""
    from alife.automaton.geometry import make_grid
    from alife.world.start import founder_bodies, rocks_of

    world = scenario.world
    grid = make_grid(world.height, world.width, world.topology)
    rocks = rocks_of(scenario, grid, seed)
    if (atlas := atlas_of(scenario)) and scenario.geography:
        seas = [n for n, region in enumerate(scenario.geography.regions) if region.rock]
        rocks |= np.isin(atlas.regions, seas)
    founder_bodies(scenario, grid, rocks, seed)
