"""The colour of each species, which is the same in every figure of a batch."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from alife.render import palette
from alife.results.evolution.species import RunSpecies
from alife.results.reading.variants import Entry
from alife.results.request import Request

MAX_VARIANTS = 12  # whose species are coloured together, whichever of them a figure shows
N_MAIN = 12  # species of a run that a field guide can show


def of_species(
    request: Request, shown: Sequence[Entry], more: Iterable[str] = ()
) -> dict[str, str]:
    """Return a different colour for each species of the runs that figures draw, and for `more`."""
    reader = request.reader
    shown = [entry for entry in shown if entry.has_species]
    usual = [e for e in request.totals.entries if e.has_species and reader.begun_runs(e)]
    entries = usual[:MAX_VARIANTS]
    if not all(entry in entries for entry in shown):
        entries = shown
    rankings = [
        _ranking(RunSpecies(request.totals, entry, run))
        for entry in entries
        for run in dict.fromkeys(reader.begun_runs(entry)[:1] + reader.finished_runs(entry)[:1])
    ]
    return palette.of_species_together([*_in_turns(rankings), *more])


def _ranking(species: RunSpecies) -> list[str]:
    """Return a run's species, beginning with those that any figure gives most room."""
    by_organisms = species.organisms.sum().sort_values(ascending=False, kind="stable")
    orders = species.main(N_MAIN), species.shares.index, by_organisms.index
    return _in_turns(orders)


def _in_turns(lists: Iterable[Iterable[str]]) -> list[str]:
    """Return the first name of each list, then the second of each, and so on, with no repeats."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))
