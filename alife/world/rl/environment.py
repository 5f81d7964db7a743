"""Run the world as a PettingZoo environment, paused between calls just before bodies move."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from alife.errors import AlifeError, InputError
from alife.laws.opening import set_food_values, update_looks
from alife.laws.phases import drawing_planes
from alife.laws.sense import look_from
from alife.mechanisms.acting import add_senses
from alife.scenario.keys.scenario import Scenario
from alife.terms import ALIVE, FEATURES, N_DIRECTIONS, NOBODY, SIGNS, Array
from alife.world import start
from alife.world.checkpoint import SavedState
from alife.world.mesa.randomness import seed_from
from alife.world.pictures.picture import map_picture
from alife.world.rl.episodes import EpisodeSeeds, top_speed
from alife.world.simulation import Simulation

EMPTY, WILD, ROCK, OTHER, AGENT = range(5)  # the values in `Environment.state`
PICTURE_WIDTH = 600
FULL_AMOUNT = 10  # of a mechanism's action, which is chosen in tenths
NO_CHOICE = -1  # fills the move of an organism that is left to its own learner
SAVE_EVERY = 50  # steps. Saving costs a few steps, and a copy replays those since.

ByAgent = dict[str, Any]


def observe(world: Simulation, slots: Array, features: tuple[str, ...]) -> Array:
    """Return what these organisms would see now, as float32[organism, direction, feature].

    They need not have a turn in this step, and the world does not change.
    """
    state, slots = world.state, slots.astype(np.int64)
    if len(state.looks) < len(world.population.table):
        state.make_room()
    set_food_values(state)
    update_looks(state)
    for call in drawing_planes(state):
        call.make()
    seen = np.zeros((len(slots), *state.turns.seen.shape[1:]), np.float32)
    look_from(state, slots, seen)
    add_senses(world, slots, seen)
    columns = [*map(world.learners.features.index, features)]
    return np.ascontiguousarray(seen[:, columns, :N_DIRECTIONS].transpose(0, 2, 1))


class Environment(ParallelEnv):
    """This PettingZoo environment has an agent for each organism whose learner has a given label.

    `alife.parallel_env` makes it. Agents are born and die, so there is no `possible_agents`.
    """

    metadata = {"name": "alife", "render_modes": ["rgb_array"], "render_fps": 20}

    def __init__(
        self, scenario: Scenario, label: str, render_mode: str | None, actions: Sequence[str] = ()
    ) -> None:
        if scenario.start.needs_replay:
            from alife.world.replay import with_checkpoints  # slow to import

            scenario = with_checkpoints(scenario)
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
        """Return the space of float32[direction, feature] that every agent observes.

        `features` names the columns.
        """
        return self._views

    def action_space(self, agent: str | None = None) -> spaces.MultiDiscrete:
        """Return the space of every agent's actions: a direction, a distance, and any amounts.

        The direction is from 0 to 5. The distance is in cells, and no organism goes further than
        its speed. The amount of each mechanism's action is in tenths, from 0 to 10.
        """
        return self._moves

    def reset(self, seed: int | None = None, options: object = None) -> tuple[ByAgent, ByAgent]:
        """Begin an episode, and return the observations and the infos, each by agent.

        `seed` settles this episode's world, and the worlds of those after it. `options` is ignored.
        """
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
        """Carry out an action for each of `agents`, and run on to their next choice.

        Return the observations, rewards, terminations, truncations and infos, each by agent. A
        reward is the change in the organism's energy. A bad action is refused, and changes nothing.
        """
        self._world.check_whole()
        if not self.agents:
            raise AlifeError("this episode is over. Call `reset` to begin another.")
        return self._step(self._checked(actions))

    def _step_some(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ...]:
        """Take one step of the RL environment, with actions that have already been checked.

        An agent that has no action does what its organism's own learner chose.
        """
        self._world.check_whole()
        own = [NO_CHOICE] * len(self._moves.nvec)
        return self._step(np.array([actions.get(agent, own) for agent in self.agents], np.int64))

    def _step(self, moves: Array) -> tuple[ByAgent, ...]:
        """Carry out the RL agents' moves, and run the world on until they must choose again.

        `moves` has a row for each agent: a direction, a distance and the amounts of any mechanisms'
        actions. Return the observations, rewards, terminations, truncations and infos, each by
        agent.
        """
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
        """Return what is in each cell of the field, as int8[row, column].

        0 is empty, 1 wild, 2 rock, 3 the body of another learner's organism, and 4 that of an
        agent.
        """
        world = self._world
        learners = world.per_cell("learner", NOBODY)
        kinds = [
            np.isin(learners, self._own_learners()),
            learners != NOBODY,
            world.cell_grid.rocks,
            world.cell_grid.cells,
        ]
        return np.select(kinds, [AGENT, OTHER, ROCK, WILD], EMPTY).astype(np.int8)

    def render(self) -> Array | None:
        """Return a picture of the map, as uint8[y, x, 3]. It needs `render_mode="rgb_array"`."""
        if self.render_mode is None:
            raise AlifeError('to render, make the environment with render_mode="rgb_array".')
        return map_picture(self._world.scene(), PICTURE_WIDTH)

    def __getstate__(self) -> dict[str, Any]:
        """Return the RL environment's attributes for pickling or copying, without its simulation.

        A world that is paused within a step cannot be saved, so the copy rebuilds it by replaying
        the agents' moves since the last checkpoint.
        """
        if self._simulation is not None:
            self._simulation.check_whole()
        return vars(self) | {"_simulation": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _moves_since=[])
        # `copy.copy` would otherwise share these with the original.
        self.np_random, self._seeds = copy.deepcopy((self.np_random, self._seeds))
        self._seeds.randomise_if_unseeded()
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
        """Return the indices of the world's learners whose organisms are RL agents.

        The list is empty if an event has yet to bring the agents' learner.
        """
        return [n for n, label in enumerate(self._world.learners.labels) if label == self.learner]

    def _amounts(self) -> list[Array]:
        """Return an array for each mechanism's action that RL agents control.

        Each array holds, by slot, how much of that action each organism takes.
        """
        added = (self._world.additions.actions[name] for name in self._actions)
        return [self._world.mechanisms[index].actions[name] for index, name in added]

    def _run_to_a_choice(self) -> tuple[ByAgent, ByAgent]:
        """Run the world until an RL agent must choose a move, and return observations and infos.

        Steps in which no agent is alive pass by themselves. If the episode ends first, the
        observations and infos are those of the agents that survive.
        """
        world = self._world
        self._save_if_due()
        while world.step < self.scenario.steps:
            world.advance(pause_after="decide")
            if self._find_agents():
                return self._observations_and_infos(self.agents, has_chosen=True)
            world.advance()
            self._save_if_due()
        survivors, self.agents = self._find_agents(), []
        return self._observations_and_infos(survivors, has_chosen=False)

    def _save_if_due(self) -> None:
        if self._saved is None or self._world.step >= self._saved_at + SAVE_EVERY:
            self._saved, self._moves_since = SavedState.of(self._world), []
            self._saved_at = self._world.step

    def _find_agents(self) -> list[str]:
        """Update `agents` to name each living organism that RL controls, and return that list."""
        population = self._world.population
        is_own = (np.array(self._world.learners.labels) == self.learner)[
            population.column("learner")
        ]
        self._slots = population.slots[is_own & (population.column("cause") == ALIVE)]
        self.agents = [f"organism_{id_}" for id_ in population.table["id"][self._slots].tolist()]
        return self.agents

    def _observations_and_infos(
        self, agents: list[str], has_chosen: bool
    ) -> tuple[ByAgent, ByAgent]:
        """Return what each of these RL agents sees, and a dict of facts about it, both by agent.

        `has_chosen` says that the world is paused just after its learners chose their moves. Each
        dict then also suggests the move that the agent's own learner chose.
        """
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
            self._observations_in_step()
            if has_chosen
            else observe(self._world, self._slots, self.features)
        )
        return dict(zip(agents, seen, strict=True)), dict(zip(agents, infos, strict=True))

    def _observations_in_step(self) -> Array:
        """Return what each RL agent's organism saw when its learner chose a move in this step.

        For an organism that had no turn to move, return what it would see now.
        """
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
        """Return the action that each RL agent's organism would take if left to its own learner.

        An organism that had no turn to move in this step stays where it is.
        """
        places = self._world.state.looks["place"][self._slots]
        planned = self._world.learners.turns.moves
        moves = [np.append(planned[name], 0)[places] for name in ("direction", "distance")]
        tenths = [np.rint(FULL_AMOUNT * each[self._slots]) for each in self._amounts()]
        return np.column_stack([*moves, *tenths]).astype(int)

    def _checked(self, actions: Mapping[str, Any]) -> Array:
        """Return the RL agents' actions as a row of ints each, or refuse a bad or missing one."""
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
        """Return RL actions as a row of ints each, or None if any is outside the action space."""
        limits = self._moves.nvec
        try:
            given = np.array(actions)
            if given.shape[1:] != limits.shape or not ((given >= 0) & (given < limits)).all():
                return None
        except (TypeError, ValueError):
            return None
        moves = given.astype(np.int64)
        return moves if np.array_equal(moves, given) else None
