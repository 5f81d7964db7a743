"""Choosing the figures that suit a batch and a request, and drawing one."""

from collections.abc import Sequence

from alife.errors import InputError, suggest
from alife.results.plots.drawing import figures, fonts
from alife.results.plots.drawing.figures import NothingToDraw, Plot
from alife.results.plots.kinds import (
    BASELINE,
    CONFIDENCE,
    KINDS,
    OF_LEARNERS,
    OF_PAIRS,
    OF_TRIALS,
    PER_AREA,
)
from alife.results.reading.reader import Reader
from alife.results.reading.variants import Entry, find_variant
from alife.results.request import Request


def _misfit(kind: str, entries: Sequence[Entry]) -> str | None:
    if not entries:
        return KINDS[kind].lacking
    misfit = KINDS[kind].misfit
    return misfit(entries) if misfit else None


def fits(request: Request, kind: str, variants: Sequence[str] | None = None) -> bool:
    return _misfit(kind, _chosen(request, kind, variants)) is None


def _chosen(request: Request, kind: str, variants: Sequence[str] | None) -> list[Entry]:
    """Of the variants that have the data for this kind of figure: those named, or all."""
    needs = (Reader.begun_runs, *KINDS[kind].needs)
    entries = [e for e in request.totals.entries if all(need(request.reader, e) for need in needs)]
    if entries and variants:
        found = (find_variant(entries, str(name)) for name in variants)
        entries = list({entry.key: entry for entry in found}.values())
    return entries


def _taking(options: Sequence[str]) -> list[str]:
    return [name for name, kind in KINDS.items() if set(options) <= set(kind.takes)]


def first_kinds(request: Request) -> list[str]:
    """Those that a run ends with: two always, and one for each thing that its scenarios add."""
    added = (k for k in KINDS if any(map(KINDS[k].ends_a_run, request.totals.entries)))
    first = "card" if fits(request, "card") else "bands"
    return [first, "map", *(kind for kind in added if fits(request, kind))]


def usual_kinds(
    request: Request, options: Sequence[str], variants: Sequence[str] | None = None
) -> list[str]:
    """Those that fit the batch and take these options, with the most telling first."""
    kinds = [k for k in _taking(options) if KINDS[k].is_usual(request) and fits(request, k)]
    if not variants:
        return kinds
    # A few chosen variants make no design, but each may be a trial.
    of_trials = [kind for kind in OF_TRIALS if fits(request, kind, variants)]
    return [kind for kind in kinds if not KINDS[kind].misfit or kind in of_trials]


def comparing_kinds(request: Request) -> list[str]:
    """Those that show what `compare` tells."""
    if not request.is_of_learners and not request.is_of_trials:
        return ["comparison"]
    own = OF_TRIALS if request.is_of_trials else OF_PAIRS | OF_LEARNERS
    kinds = [kind for kind in _taking(request.filters.given) if kind in own]
    return [kind for kind in kinds if not own[kind].misfit or fits(request, kind)]


def plot(request: Request, kind: str, variants: Sequence[str] | None = None) -> Plot:
    entries = _checked(request, kind, variants)
    with figures.styled():
        figure = KINDS[kind].draw(request, entries)
    fonts.supply_letters(figure)
    return figure


def plot_or_notice(request: Request, kind: str, variants: Sequence[str] | None = None) -> Plot:
    """For one figure among many, which must not stop the rest."""
    try:
        return plot(request, kind, variants)
    except NothingToDraw as why:
        with figures.styled():
            return figures.notice(f'Nothing to draw as "{kind}": {why}')


def check_heeded(request: Request, kinds: Sequence[str]) -> None:
    """Refuse an option that the user gave, and that would change none of these figures."""
    for option in (PER_AREA, BASELINE, CONFIDENCE):
        if getattr(request, option) == getattr(Request, option):
            continue
        flag = f"--{option.replace('_', '-')}"
        using = [name for name, kind in KINDS.items() if option in kind.heeds]
        if option == CONFIDENCE and not request.overlay:
            using.remove("levels")  # which has intervals only when it is overlaid
        if set(using).isdisjoint(kinds) and set(kinds) <= set(KINDS):
            raise InputError(
                f"{flag} has no effect on {', '.join(kinds)}. Leave it out, or choose from: "
                f"{', '.join(using)}."
            )
    if request.per_area and request.measure and str(request.measure).lower() != "density":
        raise InputError(
            "--per-area has no effect on a --measure. Leave it out or, for organisms per area, "
            "give --measure density."
        )


def _checked(request: Request, kind: str, variants: Sequence[str] | None) -> list[Entry]:
    if kind not in KINDS:
        raise InputError(f'there is no figure named "{kind}". {suggest(kind, KINDS)}')
    if unfit := [option for option in request.given if option not in KINDS[kind].takes]:
        raise InputError(
            f'"{kind}" does not take --{unfit[0]}. Leave it out, or choose from: '
            f"{', '.join(_taking(unfit[:1]))}."
        )
    entries = _chosen(request, kind, variants)
    if why := _misfit(kind, entries):
        others = ", ".join(each for each in KINDS if each != kind and fits(request, each))
        raise InputError(
            f'{request.reader.folder} has nothing to draw as "{kind}": {why}'
            + request.reader.failures() * (not entries)
            + f"\nFigures that fit it: {others}." * bool(others)
        )
    if KINDS[kind].needs_every_step:
        request.reader.check_whole(f'"{kind}"')
    if "steps" in KINDS[kind].takes:
        request.totals.among(entries).check_window()
    return entries
