"""What passes between the organisms and their learners: outcomes, payments and priming."""

from dataclasses import dataclass

from twins import chance

N_RECENT = 8


@dataclass
class Learner:
    label: str
    needs_speed: bool
    spares_kin: bool
    primed_share: float  # of a parent's recent moves, or 0 if it cannot be primed


@dataclass
class Turn:
    """One organism's turn. The twin is told the first three, and works out the rest."""

    direction: int
    distance: int
    payment: float
    travelled: int = 0
    eaten: int = 0


def kindred(world, learner):
    """Return the learners whose organisms can merge with this one's, and can descend from them."""
    is_one = world.config.learners in ("ladder", "evolve")
    label = world.learners[learner].label
    return [n for n, each in enumerate(world.learners) if is_one or each.label == label]


def n_primed(world, learner):
    can_swap = len(kindred(world, learner)) > 1
    return round(world.learners[learner].primed_share * N_RECENT) * can_swap


def gather_outcomes(world, turns):
    can_prime = any(n_primed(world, n) for n in range(len(world.learners)))
    for turn in turns.values():
        creature, turn.observed = turn.creature, turn.views[turn.direction]
        turn.key = chance.fold(world.key("learning"), creature.id)
        turn.reward, turn.energy, turn.died = creature.reward, creature.energy, bool(creature.cause)
        creature.recent += [(turn.observed, turn.reward)] * can_prime


def pay(world, turns):
    for turn in (each for each in turns.values() if each.payment):
        payer, payee = turn.creature, turns[turn.neighbour].creature
        assert 0 < turn.payment < payer.energy and not payee.cause
        payer.energy -= turn.payment
        payee.energy += turn.payment
        world.book(payer, "paid", turn.payment)
        world.book(payee, "received", turn.payment)
        world.events["paid"] += 1


def list_lessons(world):
    """Return the moves that newborns are primed with: the child, a key, features and a reward."""
    lessons = []
    for child in sorted(world.newborn, key=lambda each: each.learner):
        n = n_primed(world, child.learner)
        if n and child.learner not in [parent.learner for parent in child.parents]:
            for number, move in list(enumerate(child.recent))[-n:]:
                key = chance.fold(world.key("priming", 0), child.id, number)
                lessons.append((child, key, *move))
    world.events["primed"] += len(lessons)
    return lessons
