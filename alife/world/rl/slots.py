"""Provide an environment with a fixed set of agents, as most trainers need."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from alife.errors import AlifeError, InputError
from alife.terms import Array
from alife.world.rl.environment import ByAgent, Environment


class SlottedEnvironment(ParallelEnv):
    """The agents of this PettingZoo environment are slots, each holding one organism at a time.

    `alife.parallel_env` makes it when it is given `slots`. No agent ends before the episode does.
    """

    metadata = Environment.metadata

    def __init__(self, inner: Environment, n_slots: int) -> None:
        self._inner = inner
        self.scenario, self.learner, self.features = inner.scenario, inner.learner, inner.features
        self.render_mode, self.state_space = inner.render_mode, inner.state_space
        self.possible_agents = [f"slot_{n}" for n in range(n_slots)]
        self.agents: list[str] = []
        self._holders: dict[str, str] = {}  # by slot, the organism's name in `inner`

    @property
    def np_random(self) -> np.random.Generator:
        """Return the random generator for this RL environment's wrappers. Each episode seeds it."""
        return self._inner.np_random

    def observation_space(self, agent: str | None = None) -> spaces.Box:
        """Return the space of float32[direction, feature] that every agent observes.

        `features` names the columns.
        """
        return self._inner.observation_space()

    def action_space(self, agent: str | None = None) -> spaces.MultiDiscrete:
        """Return the space of every agent's actions: a direction, a distance, and any amounts.

        The direction is from 0 to 5. The distance is in cells, and no organism goes further than
        its speed. The amount of each mechanism's action is in tenths, from 0 to 10.
        """
        return self._inner.action_space()

    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        """Begin an episode, and return the observations and the infos, each by agent.

        `seed` settles this episode's world, and the worlds of those after it. `options` is ignored.
        """
        observations, infos = self._inner.reset(seed, options)
        self.agents, self._holders = list(self.possible_agents), {}
        self._fill()
        return self._observations_and_infos(observations, infos)

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        """Carry out each agent's action, and run the world on until the agents must choose again.

        Each agent is a fixed slot that holds one organism at a time. Return the observations,
        rewards, terminations, truncations and infos, each by slot. An empty slot sees zeros and
        earns 0, and its action does nothing.
        """
        if not self.agents:
            raise AlifeError("no episode is under way. Call `reset` to begin one.")
        if not isinstance(actions, Mapping) or actions.keys() != {*self.agents}:
            raise InputError("actions must be a dict with one for each of `env.agents`.")
        for slot in self._holders:
            self._inner._check_move(slot, actions[slot])
        chosen = {organism: actions[slot] for slot, organism in self._holders.items()}
        observations, rewards, ended, _, infos = self._inner._step_some(chosen)
        earned = {slot: rewards.get(self._holders.get(slot, ""), 0.0) for slot in self.agents}
        self._fill()  # before the dead leave, so that an empty step lies between two lives
        self._holders = {slot: name for slot, name in self._holders.items() if not ended[name]}
        seen, slot_infos = self._observations_and_infos(observations, infos)
        is_over = not self._inner.agents
        self.agents = [] if is_over else self.agents
        return seen, earned, dict.fromkeys(seen, False), dict.fromkeys(seen, is_over), slot_infos

    def state(self) -> Array:
        """Return what is in each cell of the field, as int8[row, column].

        0 is empty, 1 wild, 2 rock, 3 the body of another learner's organism, and 4 that of an
        agent.
        """
        return self._inner.state()

    def render(self) -> Array | None:
        """Return a picture of the map, as uint8[y, x, 3]. It needs `render_mode="rgb_array"`."""
        return self._inner.render()

    def _fill(self) -> None:
        """Give each RL agent that lacks an organism, in order, the eldest that has no agent."""
        seated = set(self._holders.values())
        waiting = [name for name in self._inner.agents if name not in seated]
        free = [slot for slot in self.agents if slot not in self._holders]
        self._holders.update(zip(free, waiting, strict=False))

    def _observations_and_infos(
        self, observations: ByAgent, infos: ByAgent
    ) -> tuple[ByAgent, ByAgent]:
        """Pass each organism's observation and info to the fixed RL agent that holds the organism.

        Return both by agent. An agent that holds no organism sees zeros.
        """
        shape = self.observation_space().shape
        seen = {slot: np.zeros(shape, np.float32) for slot in self.agents}
        slot_infos: ByAgent = {slot: {"organism": None} for slot in self.agents}
        for slot, name in self._holders.items():
            seen[slot] = observations[name]
            slot_infos[slot] = infos[name] | {"organism": int(name.rpartition("_")[2])}
        return seen, slot_infos
