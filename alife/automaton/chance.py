"""Change the field at random, by spores, which set cells live, and noise, which also kills them."""

import numpy as np

from alife.automaton.board import MARGIN, row_start, set_bit, stride_of
from alife.automaton.counting import Word
from alife.automaton.geometry import Grid, locate
from alife.jit.compiled import helper, i64, inlined, scratch, widest_vectors
from alife.jit.draws import below, fold, random_word
from alife.terms import Array

BLOCK = 256  # words
DIGITS_FOR_ALL = 9  # binary digits that are drawn for all words. They settle seven words in eight.


@inlined
def _next_digit(chance: float) -> tuple[Word, float]:
    """Split off a chance's first binary digit. Return it in all 64 bits, and the rest doubled."""
    digit = chance >= 0.5
    return Word(-i64(digit)), 2 * chance - digit


@inlined
def _settle(undecided: Word, smaller: Word, digit: Word) -> tuple[Word, Word]:
    """Compare one more binary digit of 64 random numbers with that digit of their chances.

    Return a mask of the numbers now known to be below their chance, which become spores, and a mask
    of those still tied. `smaller` has a 1 where the random digit is 0.
    """
    return undecided & smaller & digit, undecided & (smaller ^ digit)


@helper
def sow_block(words: Array, key: int, first_word: int, chance: float) -> None:
    """Set each bit of up to BLOCK words with the given chance.

    Every bit compares a uniform number of its own with `chance`, one binary digit at a time, and
    each digit settles half of the undecided bits. The first digits are done for all words at once,
    which vectorises. The few words that are then left go on one by one.
    """
    widest_vectors()
    keys, undecided = scratch(BLOCK, np.int64), scratch(BLOCK, np.uint64)
    for i in range(words.size):
        keys[i], undecided[i] = fold(key, first_word + i), ~Word(0)
    n_digits = 0
    while n_digits < DIGITS_FOR_ALL and chance > 0:
        digit, chance = _next_digit(chance)
        for i in range(words.size):
            spores, undecided[i] = _settle(undecided[i], random_word(keys[i], n_digits), digit)
            words[i] |= spores
        n_digits += 1
    for i in range(words.size if chance > 0 else 0):
        words[i] |= _settle_the_rest(undecided[i], keys[i], chance)


@inlined
def _settle_the_rest(undecided: Word, key: int, chance: float) -> Word:
    """Return which `undecided` bits become spores, drawing binary digits until all are decided."""
    all_spores, n_digits = Word(0), DIGITS_FOR_ALL
    while undecided and chance > 0:
        digit, chance = _next_digit(chance)
        spores, undecided = _settle(undecided, random_word(key, n_digits), digit)
        all_spores |= spores
        n_digits += 1
    return all_spores


@helper
def sow(grid: Grid, board: Array, zones: Array, key: int, first: int, end: int) -> None:
    """Set each cell of rows `first` to `end - 1` live with its zone's chance of a spore."""
    widest_vectors()
    for zone in zones:
        if zone.spores > 0:
            stop = row_start(grid, min(zone.end_row, end))
            for word in range(row_start(grid, max(zone.first_row, first)), stop, BLOCK):
                sow_block(board[word : min(word + BLOCK, stop)], key, word, zone.spores)


def odds_of(grid: Grid, chances: Array) -> Array:
    """Return each cell's chance times 2**64, laid out like a board: uint64[word, bit]."""
    odds = np.zeros((grid.height + 2 * MARGIN, 64 * stride_of(grid)), np.uint64)
    is_sure = chances >= 1
    digits = (np.where(is_sure, 0, chances) * 2.0**64).astype(np.uint64)
    odds[MARGIN:-MARGIN, 1 : grid.width + 1] = np.where(is_sure, ~np.uint64(0), digits)
    return odds.reshape(-1, 64)


@inlined
def _digits_at(odds: Array, place: int) -> Word:
    """Return a word whose bit `i` is binary digit number `place` of the chance `odds[i]`."""
    digits = Word(0)
    for bit in range(64):
        digits |= (odds[bit] >> Word(63 - place) & Word(1)) << Word(bit)
    return digits


@helper
def sow_unevenly(grid: Grid, board: Array, odds: Array, key: int, first: int, end: int) -> None:
    """Set each cell of rows `first` to `end - 1` live with its own chance in `odds`.

    The random numbers are the same as those that `sow` draws.
    """
    widest_vectors()
    for word in range(row_start(grid, first), row_start(grid, end)):
        own_key, undecided, place = fold(key, word), ~Word(0), 0
        while undecided and place < 64:
            digits = _digits_at(odds[word], place)
            spores, undecided = _settle(undecided, random_word(own_key, place), digits)
            board[word] |= spores
            place += 1


@helper
def add_noise(grid: Grid, board: Array, n: int, key: int) -> None:
    """Set `n` random cells live and `n` dead, by turns. A cell may be drawn twice."""
    for number in range(2 * n):
        row, column = locate(grid, below(key, number, grid.height * grid.width))
        set_bit(board, row_start(grid, row), column + 1, np.uint64(number & 1))
