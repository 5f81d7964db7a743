"""The world as a PettingZoo environment. Between calls it is paused, just before bodies move."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from alife.adapters.mesa.randomness import seed_from
from alife.adapters.rl.seeds import EpisodeSeeds
from alife.adapters.rl.top_speed import top_speed
from alife.errors import AlifeError, InputError
from alife.render.picture import map_picture
from alife.scenario.schema.scenario import Scenario
from alife.terms import ALIVE, FEATURES, N_DIRECTIONS, NOBODY, SIGNS, Array
from alife.world.beginning import start
from alife.world.checkpoint import SavedState
from alife.world.looking import observe
from alife.world.simulation import Simulation

EMPTY, WILD, ROCK, OTHER, AGENT = range(5)  # in `state`
PICTURE_WIDTH = 600
FULL_AMOUNT = 10  # of a mechanism's action, which is chosen in tenths
NO_CHOICE = -1  # fills the move of an organism that is left to its own learner
SAVE_EVERY = 50  # steps. Saving costs a few steps, and a copy replays those since.

ByAgent = dict[str, Any]


class Environment(ParallelEnv):
    """Made by `alife.parallel_env`. Agents are born and die, so there is no `possible_agents`."""

    metadata = {"name": "alife", "render_modes": ["rgb_array"], "render_fps": 20}

    def __init__(
        self, scenario: Scenario, label: str, render_mode: str | None, actions: Sequence[str] = ()
    ) -> None:
        assert scenario.organisms
        if render_mode not in (None, "rgb_array"):
            raise InputError(f'render_mode must be "rgb_array" or None, not {render_mode!r}.')
        self.scenario, self.learner, self.render_mode = scenario, label, render_mode
        signs, senses = SIGNS if scenario.organisms.food else (), scenario.organisms.senses
        self.features, self._actions = (*FEATURES, *signs, *senses), tuple(actions)
        self.agents: list[str] = []
        self._top_speed = top_speed(scenario)
        self._moves = spaces.MultiDiscrete(
            [N_DIRECTIONS, self._top_speed + 1, *[FULL_AMOUNT + 1] * len(actions)]
        )
        lowest = -np.inf if senses else -1
        self._views = spaces.Box(lowest, np.inf, (N_DIRECTIONS, len(self.features)), np.float32)
        self.state_space = spaces.Box(
            EMPTY, AGENT, (scenario.world.height, scenario.world.width), np.int8
        )
        self.np_random = np.random.default_rng(scenario.seed)  # for wrappers to draw from
        self._seeds = EpisodeSeeds(scenario.seed)
        self._simulation: Simulation | None = None
        self._slots = np.empty(0, np.int64)  # of the agents, in their order
        self._saved: SavedState | None = None  # the world before a recent step
        self._saved_at = 0
        self._moves_since: list[Array] = []

    def observation_space(self, agent: str | None = None) -> spaces.Box:
        return self._views

    def action_space(self, agent: str | None = None) -> spaces.MultiDiscrete:
        """A direction, a distance and each amount. No organism goes further than its speed."""
        return self._moves

    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        """Begin an episode. A seed settles its world, and those of the episodes after it."""
        number = self._seeds.take(seed_from(None, seed))
        self._simulation = start.begin(self.scenario, number)
        self.np_random = np.random.default_rng(number)
        self._saved = None
        observations, infos = self._run_to_a_choice()
        if not self.agents:
            raise AlifeError(
                f'no organism had the label "{self.learner}" in the {self.scenario.steps:,} steps '
                "of this world. Give the scenario `start.founders`, or more steps."
            )
        return observations, infos

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        self._world.check_whole()
        if not self.agents:
            raise AlifeError("this episode is over. Call `reset` to begin another.")
        return self._step(self._checked(actions))

    def _step_some(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        """These have been checked. An agent that has none does as its own learner chose."""
        self._world.check_whole()
        own = [NO_CHOICE] * len(self._moves.nvec)
        return self._step(np.array([actions.get(agent, own) for agent in self.agents], np.int64))

    def _step(self, moves: Array) -> tuple[ByAgent, ...]:
        world, acted, organisms = self._world, self.agents, self._world.population.table
        self._moves_since.append(moves)
        is_chosen = moves[:, 0] != NO_CHOICE
        slots, chosen = self._slots[is_chosen], moves[is_chosen]
        places, planned = world.state.looks["place"][slots], world.learners.turns.moves
        has_turn = places != NOBODY
        planned["direction"][places[has_turn]] = chosen[has_turn, 0]
        distances = np.minimum(chosen[:, 1], organisms["speed"][slots])
        planned["distance"][places[has_turn]] = distances[has_turn]
        for amounts, tenths in zip(self._amounts(), chosen[:, 2:].T, strict=True):
            amounts[slots] = tenths / FULL_AMOUNT
        by_slot = world.state.rewards  # now, since an event that closes the step may replace it
        world.advance()
        rewards = dict(zip(acted, by_slot[self._slots].tolist(), strict=True))
        observations, infos = self._run_to_a_choice()
        named, is_over = dict.fromkeys([*acted, *self.agents], False), not self.agents
        for newborn in observations.keys() - named.keys():  # in the episode's very last step
            del observations[newborn], infos[newborn]
        dead = named.keys() - observations.keys()
        nothing = np.zeros((N_DIRECTIONS, len(self.features)), np.float32)
        return (
            dict.fromkeys(named, nothing) | observations,
            dict.fromkeys(named, 0.0) | rewards,
            named | dict.fromkeys(dead, True),
            named | dict.fromkeys(observations, True) if is_over else named,
            named | infos | {agent: {} for agent in dead},
        )

    def state(self) -> Array:
        """int8[row, column]: 0 empty, 1 wild, 2 rock, 3 another's body, 4 an agent's."""
        world = self._world
        learners = world.per_cell("learner", NOBODY)
        kinds = [
            np.isin(learners, self._own_learners()),
            learners != NOBODY,
            world.ground.rocks,
            world.ground.cells,
        ]
        return np.select(kinds, [AGENT, OTHER, ROCK, WILD], EMPTY).astype(np.int8)

    def render(self) -> Array | None:
        """uint8[y, x, 3]: the map."""
        if self.render_mode is None:
            raise AlifeError('to render, make the environment with render_mode="rgb_array".')
        return map_picture(self._world.scene(), PICTURE_WIDTH)

    def __getstate__(self) -> dict[str, Any]:
        """A paused world has no checkpoint, so a copy replays the moves since the last one."""
        if self._simulation is not None:
            self._simulation.check_whole()
        return vars(self) | {"_simulation": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _moves_since=[])
        # `copy.copy` would otherwise share these with the original.
        self.np_random, self._seeds = copy.deepcopy((self.np_random, self._seeds))
        self._seeds.part_from_original()
        if self._saved is not None:
            self._simulation = self._saved.revive()
            self._run_to_a_choice()
            for moves in state["_moves_since"]:
                self._step(moves)

    @property
    def _world(self) -> Simulation:
        if self._simulation is None:
            raise AlifeError("there is no world yet. Call `reset` first.")
        return self._simulation

    def _own_learners(self) -> list[int]:
        """Those with the label. An invader has none until it comes."""
        return [n for n, label in enumerate(self._world.learners.labels) if label == self.learner]

    def _amounts(self) -> list[Array]:
        """Views, by slot, of the actions that the agents choose."""
        added = (self._world.additions.actions[name] for name in self._actions)
        return [self._world.mechanisms[index].actions[name] for index, name in added]

    def _run_to_a_choice(self) -> tuple[ByAgent, ByAgent]:
        """Steps with no agent in them pass by themselves. Return what the living see."""
        world = self._world
        self._save_if_due()
        while world.step < self.scenario.steps:
            world.advance(pause_after="decide")
            if self._find_agents():
                return self._told(self.agents, has_chosen=True)
            world.advance()
            self._save_if_due()
        survivors, self.agents = self._find_agents(), []
        return self._told(survivors, has_chosen=False)

    def _save_if_due(self) -> None:
        if self._saved is None or self._world.step >= self._saved_at + SAVE_EVERY:
            self._saved, self._moves_since = SavedState.of(self._world), []
            self._saved_at = self._world.step

    def _find_agents(self) -> list[str]:
        population = self._world.population
        is_own = (np.array(self._world.learners.labels) == self.learner)[
            population.column("learner")
        ]
        self._slots = population.slots[is_own & (population.column("cause") == ALIVE)]
        self.agents = [f"organism_{id_}" for id_ in population.table["id"][self._slots].tolist()]
        return self.agents

    def _told(self, agents: list[str], has_chosen: bool) -> tuple[ByAgent, ByAgent]:
        table = self._world.population.table
        facts = zip(
            *(table[name][self._slots].tolist() for name in ("energy", "speed", "level")),
            strict=True,
        )
        infos = [
            {"energy": energy, "speed": speed, "level": level} for energy, speed, level in facts
        ]
        if has_chosen:
            for info, move in zip(
                infos, zip(*self._suggestions().T.tolist(), strict=True), strict=True
            ):
                info["suggestion"] = move
        seen = (
            self._views_taken() if has_chosen else observe(self._world, self._slots, self.features)
        )
        return dict(zip(agents, seen, strict=True)), dict(zip(agents, infos, strict=True))

    def _views_taken(self) -> Array:
        """Return what each agent saw in this step. One that took no turn looks around now."""
        world, n = self._world, len(self.features)
        places = world.state.looks["place"][self._slots]
        has_turn, seen = places != NOBODY, np.empty((len(places), N_DIRECTIONS, n), np.float32)
        seen[has_turn] = world.learners.turns.seen[places[has_turn], :n, :N_DIRECTIONS].swapaxes(
            1, 2
        )
        if not has_turn.all():
            seen[~has_turn] = observe(world, self._slots[~has_turn], self.features)
        return seen

    def _suggestions(self) -> Array:
        """Return what each agent's own learner chose. One that took no turn stays where it is."""
        places = self._world.state.looks["place"][self._slots]
        planned = self._world.learners.turns.moves
        moves = [np.append(planned[name], 0)[places] for name in ("direction", "distance")]
        tenths = [np.rint(FULL_AMOUNT * each[self._slots]) for each in self._amounts()]
        return np.column_stack([*moves, *tenths]).astype(int)

    def _checked(self, actions: Mapping[str, Any]) -> Array:
        """int[agent, choice]. A refusal leaves the world as it was."""
        if not isinstance(actions, Mapping):
            raise InputError(f"actions must be a dict by agent, not {type(actions).__name__}.")
        for stranger in actions.keys() - self.agents:
            raise InputError(f'"{stranger}" is not a living agent. Act only for `env.agents`.')
        moves = self._as_moves([*map(actions.get, self.agents)])
        for agent in self.agents if moves is None else ():
            if agent not in actions:
                raise InputError(f'"{agent}" has no action. Give one for each of `env.agents`.')
            self._check_move(agent, actions[agent])
        assert moves is not None
        return moves

    def _check_move(self, agent: str, action: Any) -> None:
        if self._as_moves([action]) is None:
            raise InputError(
                f'"{agent}" was given the action {action!r:.60}. An action is two whole numbers: '
                f"a direction from 0 to 5, and a distance from 0 to {self._top_speed}."
                + "".join(f" Then comes {name}, from 0 to 10." for name in self._actions)
            )

    def _as_moves(self, actions: list[Any]) -> Array | None:
        """Return int[agent, choice], or None if any of these is not an action."""
        limits = self._moves.nvec
        try:
            given = np.array(actions)
            if given.shape[1:] != limits.shape or not ((given >= 0) & (given < limits)).all():
                return None
        except (TypeError, ValueError):
            return None
        moves = given.astype(np.int64)
        return moves if np.array_equal(moves, given) else None
