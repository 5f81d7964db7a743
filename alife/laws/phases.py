"""List the calls that each phase of a step makes, in order."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NoReturn

from alife.errors import InputError, suggest
from alife.jit.schedule import Call, Sharing, Stage, in_parts
from alife.laws import (
    arise,
    convert,
    develop,
    divide,
    grow,
    inherit,
    learn,
    live,
    merge,
    move,
    opening,
    replace,
    sense,
)
from alife.laws.meals import add_meals
from alife.laws.planes import BLUE_FOOD, draw_plane
from alife.laws.state import WorldState
from alife.laws.substances import Substances
from alife.learners.engine.group import LearnerGroup
from alife.organisms.heredity import endow
from alife.organisms.ledger import add_up_strips
from alife.organisms.species import Species, sort_newborns
from alife.terms import N_FEATURES, PHASES

Groups = Sequence[LearnerGroup]


def stages_of(
    world: WorldState, groups: Groups, substances: Substances | None, turnover: list[Stage]
) -> list[Stage]:
    """Return the calls that make up a step, in order and grouped in stages.

    The call that advances the clock is left out. `turnover` holds the stages of the phase
    `inherit`, which come last.
    """
    return [
        *_sensing(world),
        *_of_learners("decide", [call for group in groups for call in group.choosing()]),
        *_moving(world),
        *_growing(world),
        *_living(world, substances),
        *_learning(world, groups),
        *_giving_birth(world),
        *turnover,
    ]


def turnover_of(
    world: WorldState,
    groups: Groups,
    species: Species | None,
    substances: Substances | None,
    renewing: Sequence[Call],
    noting: Sequence[Call],
) -> list[Stage]:
    """Return the calls of the phase `inherit`, which complete the newborn and bury the dead.

    They are grouped in stages. `renewing` are the calls that give the newborn their memory for each
    mechanism, and `noting` those that then enter the births and deaths in its journal.
    """
    population, lessons, meals = world.population, world.lessons, world.meals
    born, anybody = population.view_of("n_born"), population.view_of("n")
    calls = [Call(endow, world.heredity, when=born, make_room=world.heredity.drop_unused_genomes)]
    calls += (
        [Call(sort_newborns, species, when=born, make_room=species.make_room)] if species else []
    )
    calls += [Call(inherit.list_dead, population, when=anybody)]
    changes = population.view_of("n_changes")
    if substances:
        calls += [Call(convert.pass_on, substances, when=changes, make_room=substances.make_room)]
    calls += [Call(add_meals, meals, when=meals.view_of("are_kept"), make_room=meals.make_room)]
    renewals = [*(group.renewing() for group in groups), *renewing]
    more_lessons = lambda: lessons.make_room(len(lessons.moves) + 64)  # noqa: E731
    priming = [Call(inherit.list_lessons, world, when=born, make_room=more_lessons)]
    priming += [call for group in groups for call in group.priming()]
    burying = Call(inherit.bury, world, when=changes, make_room=population.make_room_for_dead)
    return [
        Stage("inherit", calls),
        Stage("inherit", renewals, Sharing.ANY),
        Stage("inherit", [*noting, *priming * world.can_prime, burying]),
        Stage("inherit", in_parts(develop.settle, world, world.n_parts, when=anybody), Sharing.ANY),
    ]


def drawing_planes(world: WorldState, **more: Any) -> list[Call]:
    """Return the calls that copy the field into the arrays of bits that sight rays read."""
    n_planes = BLUE_FOOD + (world.turns.seen.shape[1] > N_FEATURES)
    return in_parts(draw_plane, world.planes, n_planes, **more)


def check_phase(mechanism: str, after: object) -> None:
    """Raise an InputError unless the phase that a mechanism asks to run after exists."""
    if after not in PHASES:
        raise InputError(
            f'mechanism "{mechanism}": `after` must name a phase, and there is none named '
            f'"{after}". {suggest(str(after), PHASES)}'
        )


def _sensing(world: WorldState) -> list[Stage]:
    anybody, any_turns = world.population.view_of("n"), world.view_of("n_turns")
    lining_up = Call(opening.line_up, world, when=anybody, make_room=world.make_room)
    return [
        Stage("sense", [Call(opening.open_step, world), lining_up]),
        Stage("sense", drawing_planes(world, when=any_turns), Sharing.ANY),
        Stage("sense", in_parts(sense.sense, world, world.n_parts, when=any_turns), Sharing.ANY),
    ]


def _of_learners(phase: str, calls: list[Call]) -> list[Stage]:
    """Group the learners' calls in a phase into two stages: compiled ones, and then Python ones.

    Only the first stage is shared among threads, so a user's code is called only from the thread
    that steps the world.
    """
    return [
        Stage(phase, [call for call in calls if call.state], Sharing.ANY),
        Stage(phase, [call for call in calls if not call.state]),
    ]


def _by_strips(
    phase: str, kernel: Callable[..., Any], world: WorldState, sharing: Sharing
) -> Stage:
    return Stage(
        phase, in_parts(kernel, world, world.n_strips, when=world.population.view_of("n")), sharing
    )


def _moving(world: WorldState) -> list[Stage]:
    return [
        _by_strips("move", move.shuffle_movers, world, Sharing.ANY),
        _by_strips("move", move.move, world, Sharing.RING),
    ]


def _growing(world: WorldState) -> list[Stage]:
    return [
        Stage("grow", in_parts(grow.write_board, world, world.n_parts), Sharing.ANY),
        *world.automaton.stages("grow"),
        Stage("grow", in_parts(grow.age_wild_cells, world, world.n_parts), Sharing.ANY),
        _by_strips("grow", grow.grow, world, Sharing.RING),
    ]


def _living(world: WorldState, substances: Substances | None) -> list[Stage]:
    sharing = [Call(live.cast_shade, world)] * world.laws.is_shady
    if substances:
        converting = Call(convert.convert, substances, make_room=world.meals.make_room)
        sharing += [Call(convert.weather, substances), converting]
    adding_up = [Call(add_up_strips, world.ledger)] * (world.n_strips > 1)
    return [
        Stage("live", sharing),
        _by_strips("live", live.live, world, Sharing.ANY),
        Stage("live", adding_up),
    ]


def _learning(world: WorldState, groups: Groups) -> list[Stage]:
    gathering = in_parts(learn.gather_outcomes, world, world.n_parts, when=world.view_of("n_turns"))
    paying = [
        Call(learn.pay, world, n, world.turns.count[n:], partial(_refuse_payment, world, group))
        for n, group in enumerate(groups)
        if group.trades
    ]
    return [
        Stage("learn", gathering, Sharing.ANY),
        *_of_learners("learn", [call for group in groups for call in group.studying()]),
        Stage("learn", [*(call for group in groups for call in group.bargaining()), *paying]),
    ]


def _refuse_payment(world: WorldState, group: LearnerGroup) -> NoReturn:
    move = world.turns.moves[world.population.cursor]
    raise group.caller.error_in(
        group.learner.trade,
        f"has organism {world.population.table['id'][move['slot']]} pay {move['payment']:g}. "
        "A payment must be less than the payer's energy, and go to a living neighbour.",
    )


def _giving_birth(world: WorldState) -> list[Stage]:
    laws, population = world.laws, world.population
    phases = {
        "merge": (merge.find_suitors, merge.merge, laws.view_of("merging")),
        "divide": (divide.plan_divisions, divide.divide, population.view_of("n")),
        "replace": (None, replace.replace, laws.view_of("lifespan")),
        "arise": (arise.find_sprouts, arise.arise, laws.view_of("arising")),
    }
    stages = []
    for phase, (plan, carry_out, when) in phases.items():
        planning = in_parts(plan, world, world.n_parts, when=when) if plan else []
        births = Call(carry_out, world, when=when, make_room=population.make_room)
        stages += [Stage(phase, planning, Sharing.ANY), Stage(phase, [births])]
    return stages
