"""Cross rules, and breed one that removes the specks from a black-and-white image of a page.

One step of a rule sees a pixel only through its 3 x 3 arrangement. So the page is read once, into
a tally of how often each arrangement should have become dead and how often live, and the fitness
of a whole population is then one matrix product.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product

import numpy as np

from alife.automaton.rules.notation import parse_rule
from alife.automaton.rules.table import N_ARRANGEMENTS, Rule
from alife.errors import InputError, suggest
from alife.lab.arguments import random_source, whole_number
from alife.lab.images import add_noise, as_cells
from alife.terms import Array

UNCHANGED = "B/S012345678"
MEDIAN = "B5678/S45678"  # the majority of the nine, which is a 3 x 3 median filter
FIRST_PARENTS = (
    UNCHANGED,
    MEDIAN,
    "B/S12345678",  # removes lone specks
    "B78/S2345678",  # removes pairs too, and fills pinholes
    "B34/S1234V",  # the same, heeding only the four nearest
)

_OPERATIONS = {"and": np.bitwise_and, "or": np.bitwise_or, "xor": np.bitwise_xor}
_N_PARENTS = 16
_N_CHILDREN = 64
_MUTATIONS = 2  # table entries flipped in a child, on average
_ENOUGH_PIXELS = 8_000_000  # a clean page is specked again and again until it has shown this many
_MOST_COPIES = 64


def _as_array(rule: Rule) -> Array:
    return np.frombuffer(rule.table, np.uint8)


def cross(a: Rule, b: Rule, how: str = "coin", seed: int = 0) -> Rule:
    """Return a child of the Rules `a` and `b`, which agrees with them wherever they agree.

    - `how` decides the entries of the table in which they differ. `"and"` gives 0, `"or"` and
      `"xor"` both give 1, and `"coin"` tosses a coin for each entry.
    - `seed` is the seed of those tosses.
    """
    first, second = _as_array(a), _as_array(b)
    if how == "coin":
        return Rule(_toss(first, second, random_source(seed)).tobytes())
    if how not in _OPERATIONS:
        raise InputError(f'"{how}" is no way to cross. {suggest(how, [*_OPERATIONS, "coin"])}')
    return Rule(np.where(first == second, first, _OPERATIONS[how](first, second)).tobytes())


def _toss(first: Array, second: Array, rng: np.random.Generator) -> Array:
    """Cross two rule tables, taking each entry from one or the other at random."""
    return np.where(rng.random(first.shape) < 0.5, first, second)


def tally(noisy: Array, clean: Array) -> Array:
    """Count how often each 3 x 3 block of a specked image has a dark centre in the clean image.

    The result is int[block, state], with a row for each of the 512 possible blocks. Its columns
    count the light centres and the dark ones.
    """
    if noisy.shape != clean.shape:
        raise InputError(
            f"the noisy page is {noisy.shape[1]} x {noisy.shape[0]} pixels and the clean one "
            f"{clean.shape[1]} x {clean.shape[0]}. They must match pixel for pixel."
        )
    padded, (height, width) = np.pad(noisy, 1), noisy.shape
    index = np.zeros(noisy.shape, np.uint16)
    for row, column in product(range(3), repeat=2):
        index = index << 1 | padded[row : row + height, column : column + width]
    return np.bincount((index << 1 | clean).ravel(), minlength=2 * N_ARRANGEMENTS).reshape(-1, 2)


def _share_wrong(tables: Array, counts: Array) -> Array:
    """Return, for each rule, the share of a specked image's pixels that it would leave wrong.

    `tables` has each rule's output for every 3 x 3 block. `counts` says how often each block's
    centre should become light, and how often dark.
    """
    return (tables @ counts[:, 0] + (1 - tables) @ counts[:, 1]) / counts.sum()


@dataclass(frozen=True)
class Bred:
    """A Bred holds the rule that `breed` found, and how well it cleans the page it was bred on.

    Each figure is the share of the pixels, from 0 to 1, that are left wrong.
    """

    rule: Rule
    """The fittest Rule of the last generation."""

    history: tuple[float, ...]
    """The share left wrong by the fittest rule of each generation, from the first parents on."""

    before: float
    """The share that is wrong with no cleaning."""

    median: float
    """The share that a 3 x 3 median filter leaves wrong."""

    best_possible: float
    """The share that the best of all rules would leave wrong after one step."""

    @property
    def after(self) -> float:
        """Return the share that is left wrong after one step of `rule`."""
        return self.history[-1]


def breed(
    clean: Array,
    noisy: Array | None = None,
    *,
    noise: float = 0.05,
    generations: int = 500,
    seed: int = 0,
    on_progress: Callable[[int, float], None] | None = None,
) -> Bred:
    """Breed a rule that turns a specked page into the clean one in one step, and return a Bred.

    - `clean` is the page as it should be, as `bool[row, column]`, true where it is dark.
    - `noisy` is the same page with specks. If you leave it out, specks are added to `clean`.
    - `noise` is the chance, from 0 to 0.5, with which each pixel is flipped to add those specks.
    - `generations` is the number of rounds of crossing, mutation and selection.
    - `seed` is the seed of the specks and of the breeding.
    - `on_progress` is a function to call after each generation. It gets the generation's number,
      and the share of the pixels that its fittest rule leaves wrong.
    """
    generations = whole_number(generations, "generations")
    if generations < 0:
        raise InputError(f"cannot breed for {generations} generations. Give 0 or more.")
    rng = random_source(seed)
    counts = _training_counts(as_cells(clean), noisy, noise, rng)
    # An arrangement that the page never shows would drift at random, so it does not mutate.
    shown = counts.any(axis=1)
    parents = np.array([_as_array(parse_rule(text)) for text in FIRST_PARENTS])
    history = [float(_share_wrong(parents, counts).min())]
    parents = _fittest(parents, counts)
    for generation in range(1, generations + 1):
        mothers, fathers = parents[rng.integers(len(parents), size=(2, _N_CHILDREN))]
        children = _toss(mothers, fathers, rng)
        children ^= shown & (rng.random(children.shape) < _MUTATIONS / shown.sum())
        parents = _fittest(np.concatenate([parents, children]), counts)
        history.append(float(_share_wrong(parents[0], counts)))
        if on_progress:
            on_progress(generation, history[-1])
    before, median = (
        float(_share_wrong(_as_array(parse_rule(text)), counts)) for text in (UNCHANGED, MEDIAN)
    )
    best_possible = float(counts.min(axis=1).sum() / counts.sum())
    return Bred(Rule(parents[0].tobytes()), tuple(history), before, median, best_possible)


def _fittest(tables: Array, counts: Array) -> Array:
    """Return the rules that clean an image best, in order, as the next generation's parents."""
    return tables[np.argsort(_share_wrong(tables, counts), kind="stable")[:_N_PARENTS]]


def _training_counts(
    clean: Array, noisy: Array | None, noise: float, rng: np.random.Generator
) -> Array:
    """Count how often each 3 x 3 block of a specked image should get a light or a dark centre.

    The result, int[block, clean state], is what rules are scored on. If no specked image is given
    as `noisy`, the counts are summed over many copies of the clean one with random specks.
    """
    if clean.all() or not clean.any():
        raise InputError(
            f"the clean page is all {'dark' if clean.any() else 'light'}, so there are no letters "
            "to keep. Use a page with text, or another threshold."
        )
    if noisy is not None:
        return tally(as_cells(noisy), clean)
    n_copies = min(math.ceil(_ENOUGH_PIXELS / clean.size), _MOST_COPIES)
    seeds = rng.integers(2**63, size=n_copies).tolist()
    return np.sum([tally(add_noise(clean, noise, each), clean) for each in seeds], axis=0)
