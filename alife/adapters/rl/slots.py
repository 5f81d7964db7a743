"""A fixed set of agents, as most trainers need. Each is a slot for one organism at a time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from alife.adapters.rl.environment import ByAgent, Environment
from alife.errors import AlifeError, InputError
from alife.terms import Array


class SlottedEnvironment(ParallelEnv):
    """Made by `alife.parallel_env` with `slots`. No agent ends before the episode does."""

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
        """The generator that wrappers draw from, which each episode seeds."""
        return self._inner.np_random

    def observation_space(self, agent: str | None = None) -> spaces.Box:
        return self._inner.observation_space()

    def action_space(self, agent: str | None = None) -> spaces.MultiDiscrete:
        return self._inner.action_space()

    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        observations, infos = self._inner.reset(seed, options)
        self.agents, self._holders = list(self.possible_agents), {}
        self._fill()
        return self._told(observations, infos)

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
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
        seen, told = self._told(observations, infos)
        is_over = not self._inner.agents
        self.agents = [] if is_over else self.agents
        return seen, earned, dict.fromkeys(seen, False), dict.fromkeys(seen, is_over), told

    def state(self) -> Array:
        return self._inner.state()

    def render(self) -> Array | None:
        return self._inner.render()

    def _fill(self) -> None:
        """The eldest that has no slot gets the first that is free."""
        seated = set(self._holders.values())
        waiting = [name for name in self._inner.agents if name not in seated]
        free = [slot for slot in self.agents if slot not in self._holders]
        self._holders.update(zip(free, waiting, strict=False))

    def _told(self, observations: ByAgent, infos: ByAgent) -> tuple[ByAgent, ByAgent]:
        shape = self.observation_space().shape
        seen = {slot: np.zeros(shape, np.float32) for slot in self.agents}
        told: ByAgent = {slot: {"organism": None} for slot in self.agents}
        for slot, name in self._holders.items():
            seen[slot] = observations[name]
            told[slot] = infos[name] | {"organism": int(name.rpartition("_")[2])}
        return seen, told
