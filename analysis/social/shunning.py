"""Do learners come to avoid the sick, and does that slow the plague?

python -m analysis.social.shunning
"""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import alife
from alife.mechanisms.acting import find_bodies_ahead
from alife.terms import N_DIRECTIONS
from analysis.estimates import estimate, show

HERE = Path(__file__).parent
CONTAGION, COST = (f"mechanisms.plague.settings.{key}" for key in ("contagion", "cost"))
N_WATCHED = 100  # steps, after the run


def approaches(world: alife.World) -> float:
    """Return how often the well head for the sick, divided by how often they would by chance."""
    simulation, n_taken, n_by_chance = world._simulation, 0, 0.0
    for _ in range(N_WATCHED):
        simulation.advance(pause_after="decide")
        moves = simulation.learners.turns.moves[: simulation.state.n_turns]
        moves = moves[simulation.mechanisms[0].memory["sick"][moves["slot"]] == 0]
        slots, directions = moves["slot"], moves["direction"]
        met = np.empty((len(slots), N_DIRECTIONS), np.intp)  # the slot ahead, or -1
        find_bodies_ahead(
            simulation.field, simulation.population.table, slots.astype(np.int64), met
        )
        is_sick = np.append(simulation.mechanisms[0].memory["sick"], 0)[met] > 0
        n_taken += is_sick[range(len(slots)), directions].sum()
        n_by_chance += is_sick.mean(axis=1).sum()
        simulation.advance()
    return n_taken / n_by_chance


def main(overrides: dict[str, Any] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "shunning.yaml", overrides)))
    rows = results.runs.merge(results.measure("sick")[["run", "value"]]).set_index("run")
    rows["% sick"] = 100 * rows["value"]
    rows["approaches"] = pd.Series({run: approaches(results.world(run=run)) for run in rows.index})
    rows["sensed"] = rows["variant"].str.contains("senses=sick")
    for column in ("approaches", "% sick"):
        table = rows.pivot(index="seed", columns=["sensed", CONTAGION, COST], values=column)
        show(column, estimate(table), 2)
        show("sensed less unsensed", estimate(table[True] - table[False]), 2)


if __name__ == "__main__":
    main()
