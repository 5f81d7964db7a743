"""An organism's genome as a card shows it, with the rules that are at work."""

from typing import NamedTuple, cast

from alife.automaton.geometry import cross_to
from alife.laws.develop import surroundings
from alife.organisms.body.cells import occupant_of
from alife.organisms.state import EMPTY
from alife.render import palette
from alife.rules.genome import JOIN, REFUSE, parts_of, rule_text
from alife.terms import N_DIRECTIONS
from alife.traits.genome import Genome
from alife.world.simulation import Simulation


class Rule(NamedTuple):
    condition: str
    outcome: str
    colour: str  # of the role that it gives
    is_at_work: bool  # it is the first to fit a cell of the body, or a free cell beside it


def rules_of(simulation: Simulation, slot: int) -> list[Rule]:
    field, organism = simulation.field, simulation.population.table[slot]
    rules = cast(Genome, simulation.heredity.traits["genome"]).rules_of(organism["genome"])
    cells = organism["cells"][: organism["n_cells"]].tolist()
    beside = {cross_to(field.grid, cell, way)[0] for cell in cells for way in range(N_DIRECTIONS)}
    free = [cell for cell in beside if occupant_of(field, cell) <= EMPTY]  # or wild
    cases = [(c, role) for c, role in zip(cells, simulation.roles_of(slot), strict=True)]
    cases += [(cell, JOIN) for cell in free]
    at_work, listed = set(), list(rules)
    for cell, role in cases:
        case = 1 << role | surroundings(field, cell, slot, is_simple=False)
        at_work.update([n for n, rule in enumerate(listed) if rule & case == case][:1])
    return [_shown(rule, index in at_work) for index, rule in enumerate(listed)]


def _shown(rule: int, is_at_work: bool) -> Rule:
    condition, _, outcome = rule_text(rule).partition(" -> ")
    *_, action, _ = parts_of(rule)
    colour = palette.ROLES[action] if action < REFUSE else palette.TEXT
    return Rule(condition, outcome, colour, is_at_work)
