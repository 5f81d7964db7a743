"""A tall world takes its turns strip by strip, so that threads can share phases that write in it.

Two strips that are not adjacent are too far apart for their bodies to touch one cell or one victim.
So they may go in any order, or at once, with the same result.
"""

from alife.jit.compiled import inlined
from alife.laws.state import WorldState
from alife.terms import MAX_BODY


def count_strips(height: int, top_speed: int) -> int:
    """Return the number of strips that a field of this height is divided into.

    A strip holds a victim's length, and from each side half a hunter's, its move and a bite.
    """
    n_pairs = height // (MAX_BODY + 2 * (MAX_BODY // 2 + top_speed + 2)) // 2
    return 2 * n_pairs if n_pairs > 1 else 1


@inlined
def strip_in_turn(world: WorldState, turn: int) -> int:
    """Return the strip whose turn this is. The even ones and the odd ones go first by turns."""
    n_early = (world.n_strips + 1) // 2
    return (2 * (turn % n_early) + turn // n_early + world.clock.step % 2) % world.n_strips
