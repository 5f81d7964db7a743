"""The random draws, in plain Python integers."""

import hashlib
import math

MASK = 2**64 - 1


def named(name):
    return 2**60 + (int.from_bytes(hashlib.sha256(name.encode()).digest()[:8]) >> 4)


SPORES, NOISE = named("spores"), named("noise")


def word(key, number):
    bits = (key + (number + 1) * 0x9E3779B97F4A7C15) & MASK
    bits = ((bits ^ bits >> 30) * 0xBF58476D1CE4E5B9) & MASK
    bits = ((bits ^ bits >> 27) * 0x94D049BB133111EB) & MASK
    return bits ^ bits >> 31


def fold(key, *numbers):
    for number in numbers:
        key = word(int(key), int(number)) >> 1
    return key


def key_for(seed, step, purpose):
    return fold(0, seed, step, purpose)


def uniform(key, number):
    return (fold(key, number) >> 10) / 2**53


def below(key, number, n):
    return int(uniform(key, number) * n)


def bell(key, number):
    bits = word(int(key), number)
    quarters = [((bits >> shift & 0xFFFF) + 0.5) / 65536 for shift in (0, 16, 32, 48)]
    return (sum(quarters) - 2) * math.sqrt(3)


def is_spore(key, width, row, column, chance):
    """Say whether a spore lands on a cell.

    Each cell's uniform number takes one binary digit from each of a series of random words.
    """
    word_key = fold(key, (row + 3) * math.ceil((width + 2) / 64) + (column + 1) // 64)
    low, span = 0.0, 1.0
    for digit in range(200):
        if low + span <= chance or low >= chance:
            break
        span /= 2
        low += 0 if word(word_key, digit) >> (column + 1) % 64 & 1 else span
    return low < chance
