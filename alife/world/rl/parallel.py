"""Provide `alife.parallel_env`, which imports PettingZoo only when it is called."""

from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING

from alife.errors import AlifeError, InputError, one_variant, suggest
from alife.scenario.design.sweep import variants
from alife.scenario.keys.invaders import learners_of
from alife.scenario.loading import Source, load_scenario

if TYPE_CHECKING:
    from alife.world.rl.environment import Environment
    from alife.world.rl.slots import SlottedEnvironment

MAX_SLOTS = 100_000


def parallel_env(
    scenario: Source = "arena",
    learner: str | None = None,
    *,
    variant: str | None = None,
    render_mode: str | None = None,
    slots: int | None = None,
    actions: Sequence[str] = (),
) -> "Environment | SlottedEnvironment":
    """Return a PettingZoo `ParallelEnv`, in which your code chooses the moves of some organisms.

    It needs the extra `rl`. docs/reference/environment.md describes the observations, actions and
    rewards.

    - `scenario` describes the world. It is a name, a path, a dict or a Scenario.
    - `learner` is the label of the learner whose organisms are the agents. The rest keep their own
      learners. You may leave it out if the world has only one label.
    - `variant` names the variant to use, if the scenario has a sweep.
    - `render_mode` is `"rgb_array"` if `render()` is to return a picture of the map.
    - `slots` fixes the number of agents, as most trainers need. Organisms then fill these slots in
      turn. By default agents come and go as organisms are born and die.
    - `actions` names the mechanisms' actions that the agents choose, besides their moves.
    """
    try:
        from alife.mechanisms.finding import additions_of
        from alife.world.rl.environment import Environment
        from alife.world.rl.slots import SlottedEnvironment
    except ModuleNotFoundError as error:
        raise AlifeError(
            f'parallel_env needs {error.name}. Install it with: pip install ".[rl]" in the folder '
            "of alife."
        ) from None
    by_name = {each.name: each.scenario for each in variants(load_scenario(scenario))}
    config = one_variant(by_name, variant, "this scenario", "variant")
    labels = [str(rival.label) for rival in learners_of(config)]
    if not labels:
        raise InputError("the bare automaton has no organisms to be agents.")
    if learner is None and len(labels) > 1:
        raise InputError(
            f"say whose organisms are the agents: learner= one of {', '.join(labels)}."
        )
    if learner is not None and learner not in labels:
        raise InputError(f'no learner has the label "{learner}". {suggest(str(learner), labels)}')
    actions = [actions] if isinstance(actions, str) else list(dict.fromkeys(actions))
    offered = additions_of(config.mechanisms).actions
    for name in (each for each in actions if each not in offered):
        hint = suggest(str(name), offered) if offered else "Add the mechanism that declares it."
        raise InputError(f'this world has no action "{name}". {hint}')
    environment = Environment(config, learner or labels[0], render_mode, actions)
    if slots is None:
        return environment
    if isinstance(slots, bool) or not isinstance(slots, Integral) or not 1 <= slots <= MAX_SLOTS:
        raise InputError(f"slots must be a whole number from 1 to {MAX_SLOTS:,}, not {slots!r}.")
    return SlottedEnvironment(environment, int(slots))
