"""Read and write Alan Hensel's letters, which name the shapes that live neighbours can make.

An *arrangement* is a 3 x 3 block of cells, held as the nine bits of an integer.
"""

import re
from functools import cache

from alife.automaton.rules.table import NEIGHBOUR_BITS
from alife.errors import InputError

# For each count, one arrangement of each shape. The others are its turns and reflections.
_EXAMPLES = {
    0: {"": 0},
    1: {"c": 1, "e": 2},
    2: {"c": 5, "e": 10, "a": 3, "i": 40, "k": 33, "n": 68},
    3: dict(zip("ceaiknjqry", (69, 42, 11, 7, 98, 13, 14, 70, 41, 97), strict=True)),
    4: dict(
        zip(
            "ceaiknjqrytwz",
            (325, 170, 15, 45, 99, 71, 106, 102, 43, 101, 105, 78, 108),
            strict=True,
        )
    ),
}
_TURN = (6, 3, 0, 7, 4, 1, 8, 5, 2)
_MIRROR = (2, 1, 0, 5, 4, 3, 8, 7, 6)

TERMS = r"(?:[0-9](?:-?[ceaiknjqrytwz]+)?)*"  # one half of a rule, such as 2-ac3ai4


def _rearrange(arrangement: int, places: tuple[int, ...]) -> int:
    return sum((arrangement >> source & 1) << target for target, source in enumerate(places))


def _symmetries(arrangement: int) -> frozenset[int]:
    """Return all the turns and reflections of a 3 x 3 block of cells, held as nine bits."""
    found = set()
    for _ in range(4):
        arrangement = _rearrange(arrangement, _TURN)
        found |= {arrangement, _rearrange(arrangement, _MIRROR)}
    return frozenset(found)


@cache
def shapes(count: int) -> dict[str, frozenset[int]]:
    """Map each of Hensel's letters to the shape that it names for `count` live neighbours.

    A shape is a set of 3 x 3 blocks with a dead centre, each held as a nine-bit integer.
    """
    # Above four, a letter names the shape of the dead neighbours.
    flip = NEIGHBOUR_BITS["moore"] if count > 4 else 0
    examples = _EXAMPLES[min(count, 8 - count)]
    return {letter: _symmetries(example ^ flip) for letter, example in sorted(examples.items())}


def read_terms(terms: str) -> set[int]:
    """Read the birth or survival half of a rule in Hensel's notation, such as `2-a3`.

    Return the 3 x 3 blocks of cells that it selects, as nine-bit integers.
    """
    selected: set[int] = set()
    for digit, minus, letters in re.findall(r"([0-9])(-?)([a-z]*)", terms):
        known = shapes(int(digit))
        if unknown := sorted(set(letters) - set(known)):
            raise InputError(
                f'{digit} neighbours make no shape "{unknown[0]}". '
                f"After {digit} write {', '.join(known) or 'no letter'}."
            )
        chosen = set(known) - set(letters) if minus or not letters else set(letters)
        selected.update(*(known[letter] for letter in chosen))
    return selected


def write_terms(selected: set[int]) -> str:
    """Write the birth or survival half of a rule in Hensel's notation, such as `2-a3`.

    `selected` holds the 3 x 3 blocks, as nine-bit integers, that lead to a live cell. A shape is
    named if all its turns and reflections are among them, and the shortest spelling is used.
    """
    terms = ""
    for count in range(9):
        present = [letter for letter, shape in shapes(count).items() if shape <= selected]
        absent = [letter for letter in shapes(count) if letter not in present]
        if not absent:
            terms += str(count)
        elif present:
            terms += str(count) + min("".join(present), "-" + "".join(absent), key=len)
    return terms
