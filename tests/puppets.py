"""Learners and mechanisms for tests, named in scenarios as `puppets:Class`."""

import alife


class Erratic(alife.Learner):
    """Any direction and any distance. It leaves a note of what it saw and did."""

    also_sees = ("worth", "light", "effort", "blue", "cue", "red")
    notes = {}
    caches = ("notes", "neighbours")

    def act(self, turn):
        directions = (turn.random() * 6).astype(int)
        distances = (turn.random() ** 0.5 * (turn.speed + 1)).astype(int)
        for row, organism in enumerate(turn.id):
            self.notes[organism] = (directions[row], distances[row], turn.observations[row].copy())
        return directions, distances


class Sociable(Erratic):
    """It also notes the id of each one's neighbour."""

    neighbours = {}

    def act(self, turn):
        for organism, row in zip(turn.id, turn.neighbour, strict=True):
            self.neighbours[organism] = turn.id[row] if row >= 0 else None
        return super().act(turn)


class Marching(alife.Learner):
    """Full speed on the heading in its settings."""

    settings = {"heading": alife.Setting(0, 0, 5)}

    def act(self, turn):
        return turn.setting("heading"), turn.speed


class Vandal(alife.Mechanism):
    """Does a little of everything that a mechanism can."""

    after = "move"

    def apply(self, now):
        now.charge(now.random() ** 8 * 30)
        now.kill(now.random() < 0.02)
        now.feed(now.random() * 4)
        now.sow(now.world_random(*now.cells.shape) < 0.05)
        now.clear(now.world_random(*now.cells.shape) < 0.05)


class Witness(alife.Mechanism):
    """Keeps what it was last shown."""

    def measure(self, now):
        Witness.now = now
        return {}


class Hoarder(alife.Learner):
    """Fills all its memory with one number."""

    memory = {
        "wisdom": alife.State(start=2),
        "double": alife.State(dtype="float64"),
        "count": alife.State(dtype="int32"),
        "whole": alife.State(blend=False),
        "private": alife.State(inherit=False),
        "unknown": alife.State(start=float("inf")),
    }
    settings = {"gift": alife.Setting(10, 0, 99, evolves=False), "zeal": alife.Setting(1, 0.1, 9)}

    def act(self, turn):
        return 0, 0

    def learn(self, turn, outcome):
        for name in self.memory.keys() - {"unknown"}:
            turn.memory[name] = turn.setting("gift")


class Musk(alife.Mechanism):
    """Has one of everything that a mechanism can add."""

    fields = {"musk": alife.Field(spread="spread", decay=0.05)}
    memory = {"rank": alife.State(start=3, spread=1, inherit=False)}
    senses = ["musk", "rank"]
    actions = {"spray": alife.Action(start=0.3)}
    settings = {"spread": alife.Setting(0.4, 0, 1)}

    def apply(self, now):
        now.deposit("musk", 5 * now.action("spray"))
        now.give(*now.touching, 3 * now.random()[now.touching[0]])

    def measure(self, now):
        return {"spray": now.action("spray"), "musk": now.under("musk")}


class Sprayer(alife.Learner):
    also_sees = ["musk"]

    def act(self, turn):
        turn.do("spray", turn.id % 2)
        return turn.best(-turn.feature("musk")), turn.speed
