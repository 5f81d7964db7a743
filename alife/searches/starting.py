"""Start the numerical method that answers a kind of search."""

import numpy as np

from alife.errors import InputError
from alife.scenario.design.search import Search
from alife.searches.measuring import scales_of
from alife.searches.methods import matching, optimising, threshold
from alife.searches.methods.protocol import Method
from alife.searches.spaces import Spaces


def start_method(search: Search, spaces: Spaces, n_variants: int, seed: int) -> Method:
    """Return the method that answers a search, or refuse a budget of runs that is too small.

    Every setting is run in each of the sweep's `n_variants` variants, which share the budget.
    """
    budget, (space, *_) = search.runs // n_variants, spaces.values()
    axes, own = space.axes, space.own
    if search.learners:
        all_axes = {str(name): each.axes for name, each in spaces.items()}
        all_own = {str(name): each.own for name, each in spaces.items()}
        least = optimising.least_tuning_budget(all_axes)
        rivals = [str(name) for name, each in spaces.items() if each.is_rival]
        method = optimising.tune(all_axes, all_own, budget, seed, rivals)
    elif targets := search.targets:
        values, names = np.array([t.value for t in targets]), [t.words for t in targets]
        least = matching.least_budget(len(axes))
        method = matching.match(axes, own, values, names, scales_of(targets), budget, seed)
    elif search.kind == "threshold":
        least = threshold.LEAST_BUDGET
        method = threshold.threshold(axes[0], search.at, budget, seed)
    else:
        least = optimising.least_budget(len(axes))
        method = optimising.optimise(axes, own, budget, seed, search.kind == "maximise")
    if budget < least:
        why = f", since it runs each of {n_variants} variants" if n_variants > 1 else ""
        raise InputError(f"search.runs: this search needs at least {least * n_variants:,}{why}.")
    return method
