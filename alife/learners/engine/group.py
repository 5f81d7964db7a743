"""The organisms of one label: their learner, its state, and the checks on what it returns."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from alife.errors import LearnerError
from alife.extensions.calling import Caller, numbers
from alife.extensions.data import read_data
from alife.extensions.declarations import State
from alife.extensions.loose_state import LooseState
from alife.extensions.memory import Memory, new_shared
from alife.learners.engine.adaptable import Adaptable
from alife.learners.engine.compiled_learner import CompiledLearner
from alife.learners.engine.finding import check_senses, evolving, find_learner
from alife.learners.protocol import Learner
from alife.learners.turn import Equipment, Outcome, Turn, widened
from alife.scenario.schema.code_names import is_own
from alife.scenario.schema.organisms import Rival
from alife.senses.listed import SENSES
from alife.settings import unusual
from alife.terms import FEATURES, N_FEATURES, Array, Arrays


class Offer(NamedTuple):
    """What a world has for its learners."""

    signs: Sequence[str] = ()  # what the built-in ones see beyond the usual features
    senses: Sequence[str] = tuple(SENSES)  # what any may ask for
    actions: Sequence[str] = ()
    files: Mapping[str, str] = {}


class LearnerGroup:
    def __init__(self, rival: Rival, key: int, offer: Offer) -> None:
        self.rival, self.label = rival, str(rival.label)
        self.caller = Caller(f'learner "{self.label}"', LearnerError, "Change `shared` in `learn`.")
        kind = find_learner(rival.name, rival.settings)
        check_senses(rival.name, kind, offer.senses)
        starts = {name: each.start for name, each in kind.settings.items()} | rival.settings
        self._evolving = evolving(kind)
        self._constants = {n: v for n, v in starts.items() if n not in self._evolving}
        told = (offer.signs, self._constants) if issubclass(kind, Adaptable) else ()
        self.learner: Learner = self.caller.call("__init__", kind, *told)
        self.loose_state = LooseState(self.learner, self.caller) if is_own(rival.name) else None
        self._declared = declared = self.learner if told else kind
        self._is_compiled = kind.act is CompiledLearner.act
        self._trades = kind.trade is not Learner.trade
        self.features = (*FEATURES, *declared.also_sees)
        data, self.checksums = read_data(rival.name, kind, offer.files)
        self._equipment = Equipment(
            self.features, self._constants, data, offer.senses, offer.actions
        )
        self.memory = Memory({**dict.fromkeys(self._evolving, State()), **declared.memory}, 0)
        self.learning, self.inherit = False, 0.0
        self.amounts: Arrays = {}  # of the actions that it chose in its last turn
        self.follow(rival)
        self._share(key)

    def _share(self, key: int) -> None:
        """Kernels find the constants at the end of `shared`. No checkpoint holds them."""
        constants = self._constants if isinstance(self.learner, CompiledLearner) else {}
        after = {name: State(start=value, dtype="float64") for name, value in constants.items()}
        self.shared = new_shared({**self._declared.shared, **after}, key)
        read_only = self.shared.view()
        read_only.flags.writeable = False
        self._shared_to_read, self._shared_to_write = read_only[0], self.shared[0]

    def make_room(self, n_pools: int) -> None:
        """Enlarge the shared arrays of a learner that has a pool for each lineage."""
        learner, old = self.learner, self.shared_arrays("")
        if isinstance(learner, Adaptable) and n_pools > learner.n_pools:
            learner.n_pools = 1 << (n_pools - 1).bit_length()
            vars(learner)["shared"] = learner.shared_state(len(self.features))
            self._share(0)
            for name, array in self.shared_arrays("").items():
                array[tuple(map(slice, old[name].shape))] = old[name]

    def follow(self, rival: Rival) -> None:
        """Take up a change in whether it learns, and how much of that is inherited."""
        if (inherit := float(rival.inherit or 0)) != self.inherit:
            self.memory.set_inheritance(inherit)
        self.learning, self.inherit = bool(rival.learning), inherit

    def shared_arrays(self, prefix: str) -> Arrays:
        return {f"{prefix}/{name}": self.shared[name] for name in self._declared.shared}

    @property
    def settings(self) -> dict[str, float]:
        """The settings that do not evolve and are not at their defaults."""
        given = unusual(self.rival.name, self.rival.settings)
        return {name: value for name, value in given.items() if name not in self._evolving}

    @property
    def indices(self) -> dict[str, range]:
        learner = self.learner
        return learner.indices(len(self.features)) if isinstance(learner, Adaptable) else {}

    def learned(self, rows: Array) -> Arrays:
        """Views of what these rows of its memory hold, less the settings."""
        bookmarks = self.learner.bookmarks if isinstance(self.learner, Adaptable) else ()
        return {name: rows[name] for name in self._declared.memory if name not in bookmarks}

    def shared_by(self, lineage: int, founder: Array | None = None) -> tuple[Arrays, bool]:
        """Views of what this lineage shares, and whether the whole label shares the same."""
        return self._part_of(self.shared, lineage, founder)

    def blanks(self) -> tuple[Arrays, Arrays]:
        """Arrays like those of `learned` and `shared_by`, which belong to nobody."""
        row = np.zeros(1, self.memory.rows.dtype)
        return self.learned(row), self._part_of(np.zeros_like(self.shared), 1, row)[0]

    def _part_of(self, shared: Array, lineage: int, founder: Array | None) -> tuple[Arrays, bool]:
        if isinstance(self.learner, Adaptable):
            pool = self.learner.pool_of(shared[0], lineage, founder)
            if pool is not None:
                return pool, False
        return {name: shared[name] for name in self._declared.shared}, True

    def seen_in(self, observations: Array, features: tuple[str, ...]) -> Array:
        """Its own features, out of its world's."""
        if features == self.features:
            return observations
        return observations.take([features.index(name) for name in self.features], axis=2)

    def act(
        self, observations: Array, selves: Array, key: int, directions: Array, distances: Array
    ) -> Turn:
        """Write the learner's choices into `directions` and `distances`."""
        act, state = self.learner.act, (self.memory.lent, self._shared_to_read)
        turn = Turn(observations, selves, *state, key, self._equipment)
        choices = self.caller.call("act", act, turn)
        self.amounts, turn._amounts = turn._amounts or {}, None
        if self._is_compiled:  # whose choices are of the right shape
            directions[:], distances[:] = choices
            return turn
        if not isinstance(choices, tuple | list) or len(choices) != 2:
            problem = f"must return directions and distances, not {choices!r:.60}."
            raise self.caller.error_in(act, problem)
        self._receive(act, "directions", choices[0], directions)
        self._receive(act, "distances", choices[1], distances)
        return turn

    def learn(self, turn: Turn, lessons: Array) -> Array | None:
        """Returns the payments that the learner wants made, if any."""
        if len(self.features) > N_FEATURES:
            lessons = widened(lessons, turn.observations[lessons["row"], lessons["direction"]])
        turn.shared, outcome, trade = self._shared_to_write, Outcome(lessons), self.learner.trade
        self.caller.call("learn", self.learner.learn, turn, outcome)
        offers = self.caller.call("trade", trade, turn, outcome) if self._trades else None
        if offers is None:
            return None
        return self._receive(trade, "payments", offers, np.empty(len(turn)))

    def explain(self, row: int) -> str:
        own = self.memory.rows[row]
        memory = {name: own[name].copy() for name in (*self._evolving, *self._declared.memory)}
        memory |= {name: np.float32(value) for name, value in self._constants.items()}
        shared = {name: self._shared_to_read[name] for name in self._declared.shared}
        return str(self.caller.call("explain", self.learner.explain, memory, shared))

    def _receive(self, method: Callable[..., Any], what: str, returned: Any, out: Array) -> Array:
        try:
            out[:] = numbers(what, returned, len(out))
        except ValueError as error:
            raise self.caller.error_in(method, f"returned the wrong thing: its {error}") from None
        return out
