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
    """Split a probability into its first binary digit and the fraction that the others make.

    The digit is returned in all 64 bits of a uint64. The fraction is doubled, so that the next
    digit comes first.
    """
    digit = chance >= 0.5
    return Word(-i64(digit)), 2 * chance - digit


@inlined
def _settle(undecided: Word, smaller: Word, digit: Word) -> tuple[Word, Word]:
    """Take one step in deciding which of 64 cells get a spore, by comparing one binary digit.

    A cell gets one if its random number is below its chance. Each argument has a bit for each cell:
    `undecided` marks those tied so far, `smaller` those whose random digit is 0, and `digit` holds
    the chance's digit. Return a mask of the cells now known to get a spore, and a mask of those
    still tied.
    """
    return undecided & smaller & digit, undecided & (smaller ^ digit)


@helper
def sow_block(words: Array, key: int, first_word: int, chance: float) -> None:
    """Set bits at random in an array of uint64, each with the probability `chance`.

    The array may have up to BLOCK words. Every bit compares a uniform number of its own with
    `chance`, one binary digit at a time, and each digit settles half of the undecided bits. The
    first digits are done for all words at once, which vectorises. The few words that are then left
    go on one by one.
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
    """Finish drawing which of 64 cells get a spore, and return a mask of those that do.

    `undecided` is a mask of the cells whose random number has so far tied with their chance. More
    binary digits are drawn until none is tied.
    """
    all_spores, n_digits = Word(0), DIGITS_FOR_ALL
    while undecided and chance > 0:
        digit, chance = _next_digit(chance)
        spores, undecided = _settle(undecided, random_word(key, n_digits), digit)
        all_spores |= spores
        n_digits += 1
    return all_spores


@helper
def sow(grid: Grid, board: Array, zones: Array, key: int, first: int, end: int) -> None:
    """Let spores fall on rows `first` to `end - 1` of the field, setting random cells live.

    Each cell's chance is that of its zone, the range of rows in `zones` that it lies in.
    """
    widest_vectors()
    for zone in zones:
        if zone.spores > 0:
            stop = row_start(grid, min(zone.end_row, end))
            for word in range(row_start(grid, max(zone.first_row, first)), stop, BLOCK):
                sow_block(board[word : min(word + BLOCK, stop)], key, word, zone.spores)


def odds_of(grid: Grid, chances: Array) -> Array:
    """Convert each cell's chance of a spore to the form that kernels draw from.

    That is the chance times 2**64, laid out like the bit-packed field, as uint64[word, bit].
    """
    odds = np.zeros((grid.height + 2 * MARGIN, 64 * stride_of(grid)), np.uint64)
    is_sure = chances >= 1
    digits = (np.where(is_sure, 0, chances) * 2.0**64).astype(np.uint64)
    odds[MARGIN:-MARGIN, 1 : grid.width + 1] = np.where(is_sure, ~np.uint64(0), digits)
    return odds.reshape(-1, 64)


@inlined
def _digits_at(odds: Array, place: int) -> Word:
    """Collect one binary digit from each of 64 cells' chances of a spore, as the bits of a uint64.

    `odds` holds the chances times 2**64, and `place` counts their digits from the highest, which is
    0.
    """
    digits = Word(0)
    for bit in range(64):
        digits |= (odds[bit] >> Word(63 - place) & Word(1)) << Word(bit)
    return digits


@helper
def sow_unevenly(grid: Grid, board: Array, odds: Array, key: int, first: int, end: int) -> None:
    """Let spores fall on rows `first` to `end - 1` of the field, with a chance for each cell.

    A spore sets its cell live, and `odds` holds the chances times 2**64. The random numbers are the
    same as those that `sow` draws.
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
    """Add noise to the field, by setting `n` random cells live and `n` dead, by turns.

    A cell may be drawn twice.
    """
    for number in range(2 * n):
        row, column = locate(grid, below(key, number, grid.height * grid.width))
        set_bit(board, row_start(grid, row), column + 1, np.uint64(number & 1))
