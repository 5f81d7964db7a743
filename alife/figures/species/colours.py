"""Give each species a colour that is the same in every figure of a batch."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from alife.results.evolution.species import RunSpecies
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette

MAX_VARIANTS = 12  # whose species are coloured together, whichever of them a figure shows
N_MAIN = 12  # species of a run that a field guide can show


def of_species(
    request: Request, shown: Sequence[StoredVariant], more: Iterable[str] = ()
) -> dict[str, str]:
    """Map species' names to distinct colours, for drawing a figure.

    The species are those of the variants in `shown`, and any others named in `more`. Where possible
    the colours are dealt over the batch's first variants, whichever are shown, so that all figures
    agree.
    """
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
    """Rank a run's species by how likely figures are to show them, and return their names.

    Three lists take turns to supply the next name: the main species that figures feature, the
    species with most body cells, and those with most organisms.
    """
    by_organisms = species.organisms.sum().sort_values(ascending=False, kind="stable")
    orders = species.main(N_MAIN), species.shares.index, by_organisms.index
    return _in_turns(orders)


def _in_turns(lists: Iterable[Iterable[str]]) -> list[str]:
    """Return the first name of each list, then the second of each, and so on, with no repeats."""
    return list(dict.fromkeys(filter(None, chain.from_iterable(zip_longest(*lists)))))
