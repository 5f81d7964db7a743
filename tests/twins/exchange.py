"""What passes between the organisms and their learners, and from parents to a newborn's."""

from twins import chance
from twins.rows import ALIVE, NOBODY

N_RECENT = 8


def group_by_learner(organisms, n_learners):
    groups = [[each for each in organisms if each.learner == n] for n in range(n_learners)]
    for group in groups:
        for row, organism in enumerate(group):
            organism.memory_row = organism.turn_row = row
    return [[each.slot for each in group] for group in groups]


def list_movers(groups):
    """For each learner, the slot and the row in memory of each that can move."""
    for group in groups:
        for organism in group:
            organism.direction = organism.distance = 0
    groups = [[each for each in group if each.speed > 0] for group in groups]
    for group in groups:
        for row, organism in enumerate(group):
            organism.turn_row = row
    return [[[each.slot, each.memory_row] for each in group] for group in groups]


def gather_self(organism, organisms, step, key):
    told = ("id", "lineage", "energy", "level", "speed", "vision", "n_cells")
    is_alone = organism.nearest == NOBODY
    return {name: getattr(organism, name) for name in told} | {
        "key": chance.fold(key, organism.id),
        "age": step - 1 - organism.born,
        "neighbour": NOBODY if is_alone else organisms[organism.nearest].turn_row,
    }


def set_move(organism, direction, distance):
    """Returns whether the move is possible."""
    if direction not in range(6) or distance not in range(organism.speed + 1):
        return False
    organism.direction, organism.distance = direction, distance
    return True


def gather_outcome(organism, views, key):
    told = ("lineage", "reward", "energy", "direction", "distance", "travelled", "eaten")
    observed = views[organism.direction]
    organism.recent[organism.n_recent % N_RECENT] = [*observed, organism.reward]
    organism.n_recent += 1
    return {name: getattr(organism, name) for name in told} | {
        "row": organism.turn_row,
        "key": chance.fold(key, organism.id),
        "died": organism.cause != ALIVE,
        "observed": observed,
    }


def pay(payer, amount, organisms, books):
    """Returns whether the payment is possible."""
    if amount == 0:
        return True
    living = {each.slot: each for each in organisms if each.cause == ALIVE}
    if payer.nearest not in living or not 0 < amount < payer.energy:
        return False
    payee = living[payer.nearest]
    payer.energy -= amount
    books[payer.band].paid += amount
    payee.energy += amount
    books[payee.band].received += amount
    return True


def parent_rows(child, organisms):
    rows = {each.slot: each.memory_row for each in organisms if each.learner == child.learner}
    return [rows.get(slot, NOBODY) for slot in child.parent_slots]


def has_swapped(child, organisms):
    parents = [each for each in organisms if each.slot in child.parent_slots]
    return child.n_recent > 0 and child.learner not in [each.learner for each in parents]


def recent_moves(child, row, n_moves, key):
    """Oldest first."""
    return [
        {"row": row, "lineage": child.lineage, "key": chance.fold(key, child.id, move)}
        | {"observed": observed, "reward": reward}
        for move in range(child.n_recent)[-n_moves:]
        for *observed, reward in [child.recent[move % N_RECENT]]
    ]
