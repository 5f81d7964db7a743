"""Compute the MODES measures of open-ended evolution (Dolson and others, 2019), and a control.

docs/reference/figures.md defines them.
"""

from collections.abc import Iterator, Sequence
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.organisms.trait import Births, Trait
from alife.organisms.traits.mind import Mind
from alife.results.evolution.genealogy import FORM_COLUMNS, SPECIES_COLUMNS, Genealogy
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant
from alife.terms import N_RULE_BITS, NOBODY, Array

MEASURES = ("change", "novelty", "diversity", "complexity")
USUAL_PERSISTENCE = 500  # steps, or a tenth of a shorter run
MAX_POINTS = 10_000
SHUFFLED_WITHIN = 100  # steps, so that the control follows a rate of mutation that changes
STEPS_BETWEEN_REVIEWS = 20  # as in `organisms.species`, which would load the kernels


def foundings(family: Genealogy) -> Array:
    """Return a mask of the organisms that founded a variety, and so did not join their parent's.

    A variety is a lineage of similar organisms, which becomes a species if it lasts and grows.
    """
    varieties = family.lives["variety"].to_numpy(np.int64)
    return (family.parent != NOBODY) & (varieties != varieties[family.parent])


def sorted_into_species(family: Genealogy, is_founding: Array, keys: Any) -> Array:
    """Sort a run's organisms into species anew, given a mask of those that founded a variety.

    A variety is a lineage that becomes a species once it is as old and as numerous as `keys`, the
    scenario's `species` section, requires. Return a number for the species that each organism would
    end its life in. A new species is numbered by its founder's row in the genealogy, and the
    species of an organism with no parent gets a negative number.
    """
    is_first = family.parent == NOBODY
    variety = family.nearest(is_founding)
    counted = np.where(is_first, -np.inf, np.inf)
    could_count = is_founding & (np.bincount(variety, minlength=len(family)) >= keys.members)
    rows = np.flatnonzero(could_count[variety])
    reviews = np.arange(0, family.last_step + 1, STEPS_BETWEEN_REVIEWS)
    for founder, places in pd.Series(rows).groupby(variety[rows]).indices.items():
        born, died = family.born[rows[places]], np.sort(family.died[rows[places]])
        steps = reviews[slice(*reviews.searchsorted([born[0] + keys.lasting, died[-1]]))]
        n_alive = born.searchsorted(steps, "right") - died.searchsorted(steps, "right")
        counted[founder] = np.min(steps[n_alive >= keys.members].astype(float), initial=np.inf)
    above = family.nearest(counted < np.inf)
    found = above.copy()
    while (is_early := counted[found] >= family.died).any():
        found[is_early] = above[family.parent[found[is_early]]]
    return np.where(is_first[found], -1 - family.species[found], found)


def modes_table(
    reader: Reader, entries: Sequence[StoredVariant], persistence: int | None
) -> pd.DataFrame:
    """Return a table of the MODES measures of open-ended evolution, for each finished run.

    They are taken every `persistence` steps. Each such step has two rows: one for the real run, and
    one for a control without selection.
    """
    if persistence is not None and not (isinstance(persistence, Integral) and persistence > 0):
        raise InputError(f"persistence is a number of steps from 1 up, not {persistence!r}.")
    reader.check_whole("modes")
    runs = [(e, run) for e in entries if e.learners for run in reader.finished_runs(e)]
    if not runs:
        raise InputError(f"{reader.folder} has no finished run with organisms. Finish one first.")
    ends = reader.runs.set_index("run")["steps"]
    spans = [ends[run] - reader.first_step(run) for _, run in runs]
    persistence = int(persistence or max(min(USUAL_PERSISTENCE, min(spans) // 10), 1))
    if not persistence <= max(spans) <= MAX_POINTS * persistence:
        raise InputError(
            f"persistence must be from {max(spans) // MAX_POINTS + 1:,} steps to the length of a "
            f"run, here {max(spans):,}."
        )
    rows = []
    for entry, run in runs:
        about = {"run": run, **entry.about, "replicate": entry.runs.index(run)}
        top = entry.resolved["organisms"]["max_level"]
        family = Genealogy.of(reader, run, SPECIES_COLUMNS if entry.has_species else FORM_COLUMNS)
        species = _with_control(reader, run, family) if entry.has_species else None
        rows += [about | row for row in measure(family, persistence, top, species)]
    table = pd.DataFrame(rows)
    table.attrs["persistence"] = persistence
    return table


def _with_control(reader: Reader, run: str, family: Genealogy) -> Array:
    """Return each organism's real species, and its species in a control without selection.

    The array is [2, organism]. The control shuffles which births founded a variety (a lineage that
    may become a species), and then applies the usual test for becoming one. Real species are the
    few varieties that did well, so to shuffle only their founders would handicap the control.
    """
    keys = reader.scenario(run).species
    is_founding = foundings(family)
    children = np.flatnonzero(family.parent != NOBODY)
    is_founding[children] = is_founding[_shuffled(family, children, np.random.default_rng(0))]
    return np.array([family.species, sorted_into_species(family, is_founding, keys)])


def _shuffled(family: Genealogy, rows: Array, rng: np.random.Generator) -> Array:
    """Shuffle organisms, given as rows of a genealogy, among those born at about the same time.

    Time is cut into spans of SHUFFLED_WITHIN steps, and each span is shuffled by itself.
    """
    return rows[(family.born[rows] // SHUFFLED_WITHIN + rng.random(len(rows))).argsort()]


def measure(
    family: Genealogy, persistence: int, max_level: int, species: Array | None = None
) -> Iterator[dict[str, object]]:
    """Yield one run's MODES measures of open-ended evolution, as a row every so many steps.

    `persistence` is that number of steps, for which a lineage must last to be counted. All the real
    rows come first, and then those of a control without selection. The measures count distinct
    combinations of traits. They count species instead if `species` gives each organism's real
    species and its species in the control, as [2, organism].
    """
    steps = range(family.first_step, family.last_step - persistence + 1, persistence)
    persistent = [persistent_at(family, step, step + persistence) for step in steps]
    spans = [_generations(family, step, step + persistence) for step in steps]
    for neutral, traits in ((False, family.traits), (True, neutral_traits(family, max_level))):
        before, ever = set[tuple](), set[tuple]()
        components = traits[::-1] if species is None else species[[int(neutral)]]
        for step, rows, generations in zip(steps, persistent, spans, strict=True):
            levels, minds = traits[:2, rows]
            forms, counts = np.unique(components[:, rows], axis=1, return_counts=True)
            now, shares = set(map(tuple, forms.T.tolist())), counts / len(rows)
            yield {
                "step": step,
                "neutral": neutral,
                "change": len(now - before),
                "novelty": len(now - ever),
                "diversity": float(np.sum(shares * np.log2(1 / shares))),
                "complexity": int(np.max(levels + minds, initial=0)),
                "persistent": len(rows),
                "generations": generations,
            }
            before, ever = now, ever | now


def persistent_at(family: Genealogy, step: int, later: int) -> Array:
    """Find the organisms alive at one step, `step`, whose line is still alive at step `later`.

    Return their row numbers in the genealogy. Either the organism itself is alive at `later`, or a
    descendant through a birth after `step` is.
    """
    ancestry = family.ancestry(family.alive_at(later), both_parents=True, since=step)
    return ancestry[family.born[ancestry] <= step]


def _generations(family: Genealogy, step: int, later: int) -> float:
    """Return how many generations passed between two steps of a run, `step` and `later`.

    It is the mean, over the organisms alive at `later`, of the births in their line since `step`.
    """
    rows = family.alive_at(later)
    n_alive, n_births = len(rows), 0
    while len(rows := family.parent[rows[family.born[rows] > step]]):
        rows = rows[rows != NOBODY]
        n_births += len(rows)
    return n_births / n_alive if n_alive else np.nan


def neutral_traits(family: Genealogy, max_level: int) -> Array:
    """Return the traits that a run's organisms would have had without selection, as a control.

    The array is [trait, organism]. The traits pass down the real pedigree. The run's own mutations
    are shuffled among its births, so they are as frequent, and have no bearing on who lives.
    """
    rng, traits = np.random.default_rng(0), family.traits.copy()
    children = np.flatnonzero(family.parent != NOBODY)
    if not len(children):
        return traits
    is_merger = family.other_parent[children] != NOBODY
    kinds: tuple[type[Trait], ...] = (Mind, *family.kinds)  # a level passes down as a mind's does
    pairs = zip(kinds, traits[:, children], traits[:, family.parent[children]], strict=True)
    changes = np.array(
        [kind.mutations(own, inherited, is_merger) for kind, own, inherited in pairs]
    )
    budded = np.flatnonzero(~is_merger)
    changes[:, budded] = changes[:, children.searchsorted(_shuffled(family, children[budded], rng))]

    parents = np.array([family.parent[children], family.other_parent[children]])
    parents[1, ~is_merger] = parents[0, ~is_merger]
    parents = rng.permuted(parents, axis=0)
    coins = rng.integers(1 << N_RULE_BITS, size=len(children))
    # No organism breeds in the step that its parent bore it, so a step's births go together.
    for at in np.split(
        np.arange(len(children)), np.flatnonzero(np.diff(family.born[children])) + 1
    ):
        for kind, values, mutations in zip(kinds, traits, changes, strict=True):
            first, second = values[parents[:, at]]
            births = Births(first, second, mutations[at], coins[at], max_level)
            values[children[at]] = kind.passed_on(births)
    return traits
