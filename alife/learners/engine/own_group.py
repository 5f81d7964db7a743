"""Run a user's learner: show it what its organisms see, and check what it returns."""

from collections.abc import Callable
from typing import Any

import numpy as np

from alife.extensions.calling import numbers
from alife.extensions.data import read_data
from alife.extensions.layout import RowLayout
from alife.extensions.loose_state import LooseState
from alife.jit.compiled import kernel
from alife.jit.draws import key_for, named
from alife.jit.schedule import Call
from alife.jit.structs import put_rows, rows_at
from alife.learners.engine.finding import check_senses
from alife.learners.engine.group import LearnerContext, LearnerGroup, TurnPlaces
from alife.learners.engine.turns import Turns
from alife.learners.protocol import Learner
from alife.learners.turn import SELF, Outcome, Turn, TurnConstants
from alife.organisms.population import Population
from alife.scenario.keys.organisms import Rival
from alife.terms import FEATURES, N_DIRECTIONS, NOBODY, Array, Arrays

ACTING = named("acting")


class OwnGroup(LearnerGroup):
    """Runs the organisms of a user's learner, by calling `act`, `learn` and `trade` in Python."""

    needs_speed = False

    def __init__(self, rival: Rival, kind: type[Learner], context: LearnerContext) -> None:
        super().__init__(rival, kind, context)
        check_senses(rival.name, kind, context.senses)
        self.learner = self.caller.call("__init__", kind)
        self.loose_state = LooseState(self.learner, self.caller)
        self.features, self.trades = (*FEATURES, *kind.also_sees), kind.trade is not Learner.trade
        data, self.checksums = read_data(rival.name, kind, context.files)
        self._turn_constants = TurnConstants(
            self.features, self.constants, data, context.senses, context.actions
        )
        self._lay_out(RowLayout({**self._genes, **kind.memory}), RowLayout(kind.shared))
        self._shared_to_read = self.shared.view()
        self._shared_to_read.flags.writeable = False
        self.amounts: Arrays = {}  # by action: the amounts that it chose in its last turn

    def seat(self, places: TurnPlaces) -> None:
        super().seat(places)
        self._columns = np.array([*map(places.features.index, self.features)])

    def choosing(self) -> list[Call]:
        return [Call(self._act, when=self._when)]

    def studying(self) -> list[Call]:
        return [Call(self._learn, when=self._when)]

    def _act(self) -> None:
        """Call the `act` method of a user's learner, and check and record the moves it returns."""
        (index, turns, *_), (population, clock, *_) = self._places, self._context
        places, act = turns.places_of(index), self.learner.act
        moves = self._moves = turns.moves[places]
        selves = np.empty(len(moves), SELF)
        observations = np.empty((len(moves), N_DIRECTIONS, len(self.features)), np.float32)
        _fill_turn(turns, population, places.start, clock.step, self._columns, selves, observations)
        memory = self._memory_copy = rows_at(self.memory.rows, moves["row"])
        key = key_for(clock.seed, clock.step, ACTING)
        self._turn = Turn(
            observations, selves, memory, self._shared_to_read[0], key, self._turn_constants
        )
        choices = self.caller.call("act", act, self._turn)
        self.amounts, self._turn._amounts = self._turn._amounts or {}, None
        if not isinstance(choices, tuple | list) or len(choices) != 2:
            problem = f"must return directions and distances, not {choices!r:.60}."
            raise self.caller.error_in(act, problem)
        directions = self._received(act, "directions", choices[0])
        distances = self._received(act, "distances", choices[1])
        if (fault := _set_moves(moves, directions, distances)) != NOBODY:
            raise self.caller.error_in(
                act,
                f"gave organism {selves['id'][fault]} the direction {directions[fault]:g} and the "
                f"distance {distances[fault]:g}. A direction is a whole number from 0 to 5, and a "
                f"distance is one from 0 to the organism's speed, here {selves['speed'][fault]}.",
            )

    def _learn(self) -> None:
        """Call the `learn` and `trade` methods of a user's learner, unless learning is off.

        In either case, the copy of the memory that it was handed in this step is then written back.
        """
        turn, moves, trade = self._turn, self._moves, self.learner.trade
        if self.learning:
            turn.shared, outcome = self.shared[0], Outcome(moves, turn.observations)
            self.caller.call("learn", self.learner.learn, turn, outcome)
            offers = self.caller.call("trade", trade, turn, outcome) if self.trades else None
            if offers is not None:
                moves["payment"] = self._received(trade, "payments", offers)
        put_rows(self.memory.rows, moves["row"], self._memory_copy)

    def _received(self, method: Callable[..., Any], what: str, returned: Any) -> Array:
        """Convert what a user's learner returned into a number for each organism, or refuse it."""
        received = np.empty(len(self._moves))
        try:
            received[:] = numbers(what, returned, len(received))
        except ValueError as error:
            raise self.caller.error_in(method, f"returned the wrong thing: its {error}") from None
        return received


@kernel
def _fill_turn(
    turns: Turns,
    population: Population,
    first: int,
    step: int,
    columns: Array,
    selves: Array,
    observations: Array,
) -> None:
    """Gather what a user's learner is shown of its organisms in one step.

    `selves` gets each one's id, age, energy and so on, and `observations` gets the features that it
    sees. The organisms are those from index `first` on in the world's `turns`.
    """
    for index in range(selves.size):
        move, own, around = turns.moves[first + index], selves[index], turns.seen[first + index]
        organism = population.table[move.slot]
        own.id, own.lineage, own.age = organism.id, organism.lineage, step - organism.born
        own.energy, own.n_cells, own.level = organism.energy, organism.n_cells, organism.level
        own.speed, own.vision = organism.speed, organism.vision
        own.neighbour = NOBODY if move.neighbour == NOBODY else move.neighbour - first
        for feature in range(columns.size):
            for direction in range(N_DIRECTIONS):
                observations[index, direction, feature] = around[columns[feature], direction]


@kernel
def _set_moves(moves: Array, directions: Array, distances: Array) -> int:
    """Record the moves that a user's learner chose, stopping at any that is impossible.

    Return the index of that move, or NOBODY if all are possible.
    """
    for index in range(moves.size):
        move, direction, distance = moves[index], directions[index], distances[index]
        if not (0 <= direction < N_DIRECTIONS and 0 <= distance <= move.distance):
            return index
        if direction != int(direction) or distance != int(distance):
            return index
        move.direction, move.distance = direction, distance
    return NOBODY
