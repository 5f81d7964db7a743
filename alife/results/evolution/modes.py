"""The MODES measures of open-ended evolution (Dolson and others, 2019), with a neutral control.

docs/evolution.md defines them, and says where they depart from the paper.
"""

from collections.abc import Iterator, Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.results.evolution.genealogy import OF_FORMS, OF_SPECIES, Genealogy
from alife.results.evolution.neutral_species import foundings, sorted_into_species
from alife.results.reading.reader import Reader
from alife.results.reading.variants import Entry
from alife.terms import N_RULE_BITS, NOBODY, Array
from alife.traits.mind import Mind
from alife.traits.trait import Births, Trait

MEASURES = ("change", "novelty", "diversity", "complexity")
USUAL_PERSISTENCE = 500  # steps, or a tenth of a shorter run
MAX_POINTS = 10_000
SHUFFLED_WITHIN = 100  # steps, so that the control follows a rate of mutation that changes


def modes_table(reader: Reader, entries: Sequence[Entry], persistence: int | None) -> pd.DataFrame:
    """A row for each finished run, step, and the real forms or the neutral ones."""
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
        family = Genealogy.of(reader, run, OF_SPECIES if entry.has_species else OF_FORMS)
        species = _with_control(reader, run, family) if entry.has_species else None
        rows += [about | row for row in measure(family, persistence, top, species)]
    table = pd.DataFrame(rows)
    table.attrs["persistence"] = persistence
    return table


def _with_control(reader: Reader, run: str, family: Genealogy) -> Array:
    """[2, organism]: the real species, and those from the same foundings, dealt out afresh."""
    keys = reader.scenario(run).species
    is_founding = foundings(family)
    children = np.flatnonzero(family.parent != NOBODY)
    is_founding[children] = is_founding[_dealt(family, children, np.random.default_rng(0))]
    return np.array([family.species, sorted_into_species(family, is_founding, keys)])


def _dealt(family: Genealogy, rows: Array, rng: np.random.Generator) -> Array:
    return rows[(family.born[rows] // SHUFFLED_WITHIN + rng.random(len(rows))).argsort()]


def measure(
    family: Genealogy, persistence: int, max_level: int, species: Array | None = None
) -> Iterator[dict[str, object]]:
    """Its components are forms, unless it is given the real and the neutral species."""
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
    """Those alive at `step` who still are at `later`, or whose births since have descendants."""
    ancestry = family.ancestry(family.alive_at(later), both_parents=True, since=step)
    return ancestry[family.born[ancestry] <= step]


def _generations(family: Genealogy, step: int, later: int) -> float:
    """The mean number of births between those alive at `later` and their ancestors at `step`."""
    rows = family.alive_at(later)
    n_alive, n_births = len(rows), 0
    while len(rows := family.parent[rows[family.born[rows] > step]]):
        rows = rows[rows != NOBODY]
        n_births += len(rows)
    return n_births / n_alive if n_alive else np.nan


def neutral_traits(family: Genealogy, max_level: int) -> Array:
    """Like `family.traits`, for forms that pass down the same pedigree and do nothing.

    The run's own mutations are dealt out afresh among its births, so they are as frequent, and
    have no bearing on who lives.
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
    changes[:, budded] = changes[:, children.searchsorted(_dealt(family, children[budded], rng))]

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
