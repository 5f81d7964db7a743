"""A world's dead, compared with its twin's."""

from alife.terms import CAUSES, ORIGINS


def assert_same_dead(dead, twin):
    assert {
        (row.id, CAUSES[row.cause], *(p for p in (row.parent, row.other_parent) if p > 0))
        for row in dead
    } == {(creature.id, creature.cause, *creature.parents) for creature in twin.dead}


def causes_and_origins(dead):
    return [CAUSES[row.cause] for row in dead] + [f"born {ORIGINS[row.origin]}" for row in dead]
