"""What happens in a step, in order, under each set of laws."""

from alife.model.laws import arise, replace, shared
from alife.model.laws.classic import divide, grow, live, merge, move, sense
from alife.model.step import LawSet, Phase
from alife.scenario.schema.scenario import Scenario

CLASSIC = LawSet(
    phases=(
        *shared.OPENING,
        Phase("sense", shared.sense),
        Phase("decide", shared.decide),
        Phase("move", move.run),
        Phase("grow", grow.run),
        Phase("live", live.run),
        Phase("learn", shared.learn),
        Phase("merge", merge.run),
        Phase("divide", divide.run),
        Phase("replace", replace.run),
        Phase("arise", arise.run),
        Phase("inherit", shared.inherit),
    ),
    look=sense.look,
    rays=sense.rays_of,
)

# The automaton alone, with a population of nobody.
BARE = CLASSIC._replace(phases=(*shared.OPENING, Phase("grow", grow.run_bare)))


def law_set_of(scenario: Scenario) -> LawSet:
    return CLASSIC if scenario.organisms else BARE
