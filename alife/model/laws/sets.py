"""What happens in a step, in order, under each set of laws."""

from alife.model.editing import events
from alife.model.laws.classic import grow, live, move, sense
from alife.model.laws.shared import arise, divide, merge, phases, replace
from alife.model.step import LawSet, Phase
from alife.scenario.schema.scenario import Scenario

CLASSIC = LawSet(
    phases=(
        *phases.OPENING,
        Phase("sense", phases.sense),
        Phase("decide", phases.decide),
        Phase("move", move.run),
        Phase("grow", grow.run),
        Phase("live", live.run),
        Phase("learn", phases.learn),
        Phase("merge", merge.run),
        Phase("divide", divide.run),
        Phase("replace", replace.run),
        Phase("arise", arise.run),
        Phase("inherit", phases.inherit),
    ),
    look=sense.look,
    close_step=events.close_step,
)

# The automaton alone, with a population of nobody.
BARE = CLASSIC._replace(phases=(*phases.OPENING, Phase("grow", grow.run_bare)))


def _tissues() -> LawSet:
    """Its modules are imported only by a world that needs them."""
    from alife.model.laws.tissues import grow, live, move, sense, tissues

    own = {"sense": phases.sense_if_able, "move": move.run, "grow": grow.run, "live": live.run}
    swapped = [phase._replace(run=own.get(phase.name, phase.run)) for phase in CLASSIC.phases]
    return CLASSIC._replace(phases=swapped, look=sense.look, tissues=tissues.Tissues)


def law_set_of(scenario: Scenario) -> LawSet:
    if scenario.organisms is None:
        return BARE
    return _tissues() if scenario.organisms.tissues else CLASSIC
