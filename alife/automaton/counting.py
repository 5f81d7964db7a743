"""Apply rules that count neighbours to 64 cells at once, with adders made of bit operations.

Each function is one flat loop over slices of the bit-packed field, which is the shape that LLVM
vectorises. The slices start one 64-bit word early, so word `i` of the output lines up with word `i
+ 1` of each input. A cell's next state is computed as if it were dead, and then flipped if it is
live and the rule's birth and survival differ at its count.
"""

import numpy as np

from alife.jit.compiled import helper, i64, inlined, widest_vectors
from alife.terms import Array

Word = np.uint64
Rows = tuple[Array, Array, Array]  # north, here and south
Terms = tuple[Word, ...]  # each all ones or all zeros

# The usual rules get loops of their own, in which the compiler drops the logic that they never use.
B2, S12 = i64(0b100), i64(0b110)
B3, S23 = i64(0b1000), i64(0b1100)


@inlined
def to_west(words: Array, i: int) -> Word:
    """Return the western neighbours of the 64 bit-packed cells in `words[i + 1]`, as bits."""
    return (words[i + 1] << Word(1)) | (words[i] >> Word(63))


@inlined
def to_east(words: Array, i: int) -> Word:
    """Return the eastern neighbours of the 64 bit-packed cells in `words[i + 1]`, as bits."""
    return (words[i + 1] >> Word(1)) | (words[i + 2] << Word(63))


@inlined
def _add(a: Word, b: Word, c: Word) -> tuple[Word, Word]:
    """Add three uint64s bit by bit, as 64 full adders would, and return the sums and carries."""
    return a ^ b ^ c, (a & b) | (c & (a ^ b))


@inlined
def _terms(counts: int) -> Terms:
    """Turn a rule's set of neighbour counts into a Boolean polynomial that tests for them.

    Bit `n` of `counts` is set if `n` is in the set. The result is the polynomial's coefficients,
    each a uint64 of all ones or all zeros. A count is in the set if an odd number of terms apply to
    it. Term `n` applies if its coefficient is set and the count has every 1 bit of `n`. This takes
    fewer operations than selecting by each bit of the count.
    """
    counts ^= (counts & 0x5555) << 1
    counts ^= (counts & 0x3333) << 2
    counts ^= (counts & 0x0F0F) << 4
    counts ^= (counts & 0x00FF) << 8
    return (
        Word(-(counts & 1)),
        Word(-(counts >> 1 & 1)),
        Word(-(counts >> 2 & 1)),
        Word(-(counts >> 3 & 1)),
        Word(-(counts >> 4 & 1)),
        Word(-(counts >> 5 & 1)),
        Word(-(counts >> 6 & 1)),
        Word(-(counts >> 7 & 1)),
        Word(-(counts >> 8 & 1)),
    )


@inlined
def _up_to_three(terms: Terms, ones: Word, twos: Word) -> Word:
    """Test 64 cells at once for whether their count of live neighbours, 0 to 3, is in a set.

    `ones` and `twos` hold the counts' binary digits, and `terms` is the set as `_terms` encodes it.
    The result has a bit for each cell.
    """
    return terms[0] ^ (ones & terms[1]) ^ (twos & (terms[2] ^ (ones & terms[3])))


@inlined
def _up_to_four(terms: Terms, ones: Word, twos: Word, fours: Word) -> Word:
    return _up_to_three(terms, ones, twos) ^ (fours & terms[4])


@inlined
def _up_to_six(terms: Terms, ones: Word, twos: Word, fours: Word) -> Word:
    high = terms[4] ^ (ones & terms[5]) ^ (twos & terms[6])
    return _up_to_three(terms, ones, twos) ^ (fours & high)


@inlined
def _up_to_eight(terms: Terms, ones: Word, twos: Word, fours: Word, eights: Word) -> Word:
    high = _up_to_three(terms[4:8], ones, twos)
    return _up_to_three(terms, ones, twos) ^ (fours & high) ^ (eights & terms[8])


@inlined
def _count_six(rows: Rows, diagonals: tuple[Array, Array], i: int) -> tuple[Word, Word, Word]:
    """Count the live cells among the six neighbours of each of 64 bit-packed cells.

    Return three uint64s, which hold the counts' binary digits from low to high.
    """
    north, here, south = rows
    ones_a, twos_a = _add(north[i + 1], to_west(diagonals[0], i), to_west(here, i))
    ones_b, twos_b = _add(south[i + 1], to_east(diagonals[1], i), to_east(here, i))
    twos, fours = _add(twos_a, twos_b, ones_a & ones_b)
    return ones_a ^ ones_b, twos, fours


@inlined
def _count_eight(rows: Rows, i: int) -> tuple[Word, Word, Word, Word]:
    """Count the live cells among the eight neighbours of each of 64 bit-packed cells.

    Return four uint64s, which hold the counts' binary digits from low to high.
    """
    north, here, south = rows
    ones_a, twos_a = _add(to_west(north, i), north[i + 1], to_east(north, i))
    ones_b, twos_b = _add(to_west(south, i), south[i + 1], to_east(south, i))
    ones_c, twos_c = _add(to_west(here, i), to_east(here, i), Word(0))
    ones, twos_d = _add(ones_a, ones_b, ones_c)
    twos_e, fours_a = _add(twos_a, twos_b, twos_c)
    twos, fours_b = _add(twos_d, twos_e, Word(0))
    fours, eights = _add(fours_a, fours_b, Word(0))
    return ones, twos, fours, eights


@inlined
def _is_low(birth: int, survival: int) -> bool:
    """Say whether a rule leaves dead every cell with four or more live neighbours, as Life does.

    Such a rule needs only half the bit operations.
    """
    return birth | survival < 1 << 4


@inlined
def _if_low(births: Terms, changes: Terms, alive: Word, ones: Word, twos: Word) -> Word:
    """Return the next state of 64 cells, as bits, if each has fewer than four live neighbours.

    `ones` and `twos` hold the two binary digits of each cell's count of live neighbours.
    """
    return _up_to_three(births, ones, twos) ^ (alive & _up_to_three(changes, ones, twos))


@inlined
def _step_low_triangular(
    out: Array, rows: Rows, diagonals: tuple[Array, Array], birth: int, survival: int
) -> None:
    births, changes, here = _terms(birth), _terms(birth ^ survival), rows[1]
    for i in range(out.size):
        ones, twos, fours = _count_six(rows, diagonals, i)
        out[i] = _if_low(births, changes, here[i + 1], ones, twos) & ~fours


@inlined
def _step_low_moore(out: Array, rows: Rows, birth: int, survival: int) -> None:
    births, changes, here = _terms(birth), _terms(birth ^ survival), rows[1]
    for i in range(out.size):
        ones, twos, fours, eights = _count_eight(rows, i)
        out[i] = _if_low(births, changes, here[i + 1], ones, twos) & ~(fours | eights)


@helper
def step_triangular(
    out: Array, rows: Rows, diagonals: tuple[Array, Array], birth: int, survival: int
) -> None:
    """Write into `out` the next generation of a Life-like rule that counts six neighbours.

    `diagonals` are the bit-packed rows that hold the NW and SE neighbours: the rows above and
    below, except at a pole. Bit n of `birth` or `survival` is set if n live neighbours lead to a
    live cell.
    """
    widest_vectors()
    if birth == B2 and survival == S12:
        _step_low_triangular(out, rows, diagonals, B2, S12)
    elif _is_low(birth, survival):
        _step_low_triangular(out, rows, diagonals, birth, survival)
    else:
        births, changes, here = _terms(birth), _terms(birth ^ survival), rows[1]
        for i in range(out.size):
            ones, twos, fours = _count_six(rows, diagonals, i)
            born = _up_to_six(births, ones, twos, fours)
            out[i] = born ^ (here[i + 1] & _up_to_six(changes, ones, twos, fours))


@helper
def step_moore(out: Array, rows: Rows, birth: int, survival: int) -> None:
    """Write into `out` the next generation of a Life-like rule that counts eight neighbours."""
    widest_vectors()
    if birth == B3 and survival == S23:
        _step_low_moore(out, rows, B3, S23)
    elif _is_low(birth, survival):
        _step_low_moore(out, rows, birth, survival)
    else:
        births, changes, here = _terms(birth), _terms(birth ^ survival), rows[1]
        for i in range(out.size):
            ones, twos, fours, eights = _count_eight(rows, i)
            born = _up_to_eight(births, ones, twos, fours, eights)
            out[i] = born ^ (here[i + 1] & _up_to_eight(changes, ones, twos, fours, eights))


@helper
def step_von_neumann(out: Array, rows: Rows, birth: int, survival: int) -> None:
    """Write into `out` the next generation of a Life-like rule that counts four neighbours."""
    widest_vectors()
    north, here, south = rows
    births, changes = _terms(birth), _terms(birth ^ survival)
    for i in range(out.size):
        ones_a, twos_a = _add(north[i + 1], to_west(here, i), to_east(here, i))
        ones, twos_b = _add(ones_a, south[i + 1], Word(0))
        twos, fours = _add(twos_a, twos_b, Word(0))
        born = _up_to_four(births, ones, twos, fours)
        out[i] = born ^ (here[i + 1] & _up_to_four(changes, ones, twos, fours))
