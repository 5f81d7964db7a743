"""The kinds of figure, and which of them suit a batch and a request."""

import warnings
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NamedTuple

from alife.errors import InputError, suggest
from alife.results.plots.drawing import figures, fonts
from alife.results.plots.drawing.figures import NothingToDraw, Plot
from alife.results.reading import design
from alife.results.reading.filters import FILTERS
from alife.results.reading.variants import Entry, find_variant
from alife.results.request import Request

_OF_A_MEASURE = (*FILTERS, "measure")
MAX_EVOLVING = 12  # variants. With more, the figures of evolution are slow, so only drawn by name.


class Kind(NamedTuple):
    drawn_by: str  # module.function, from a Request and its variants. Imported only when wanted.
    caption: str
    takes: tuple[str, ...] = ()  # of the options that `Request.given` lists
    needs_organisms: bool = False
    needs_finished_runs: bool = False
    needs_table: str | None = None
    needs_every_step: bool = False  # so that a folder loaded with `steps` will not do
    misfit: Callable[[Sequence[Entry]], str | None] | None = None  # why a design does not fit


def _of_descent(drawn_by: str, caption: str, *takes: str) -> Kind:
    """The survivors are in `lives` only once a run has finished."""
    return Kind(
        drawn_by,
        caption,
        takes,
        needs_organisms=True,
        needs_finished_runs=True,
        needs_every_step=True,
    )


def _of_trials(
    drawn_by: str, caption: str, misfit: Callable[[Sequence[Entry]], str | None]
) -> Kind:
    takes = ("band", "learner", "steps")
    return Kind(
        drawn_by, caption, takes, needs_organisms=True, needs_finished_runs=True, misfit=misfit
    )


KINDS = {
    "bands": Kind(
        "world.population.bands", "Population by latitude band", (*_OF_A_MEASURE, "overlay")
    ),
    "latitudes": Kind("world.population.latitudes", "Latitude against time", ("steps",)),
    "levels": Kind(
        "world.population.levels", "Levels over time", (*FILTERS, "overlay"), needs_organisms=True
    ),
    "map": Kind("world.maps.world_map", "The world as a map"),
    "globe": Kind("world.maps.globe", "The world as a globe"),
    "learners": Kind(
        "learners.contests.learners",
        "Shares over time",
        ("band", "learner", "steps", "overlay"),
        needs_organisms=True,
    ),
    "shares": Kind(
        "learners.contests.shares",
        "Shares with intervals",
        ("band", "learner", "steps"),
        needs_organisms=True,
        needs_finished_runs=True,
    ),
    "learning": Kind(
        "learners.contests.learning",
        "Learning curves",
        ("learner", "overlay"),
        needs_organisms=True,
        needs_finished_runs=True,
        needs_every_step=True,
    ),
    "card": _of_trials("learners.trials.card", "The report card", design.not_trials),
    "scores": _of_trials("learners.trials.over_time", "Scores over time", design.not_trials),
    "recovery": _of_trials(
        "learners.trials.recovery", "Recovery from reversals", design.no_reversals
    ),
    "measures": Kind(
        "world.mechanisms.measures",
        "What the mechanisms measured",
        ("band", "steps", "overlay"),
        needs_table="measures",
    ),
    "series": Kind(
        "variants.comparison.series", "The measure over time", (*_OF_A_MEASURE, "overlay")
    ),
    "comparison": Kind(
        "variants.comparison.comparison",
        "The variants compared",
        _OF_A_MEASURE,
        needs_finished_runs=True,
    ),
    "response": Kind(
        "variants.response.response",
        "The response to the swept keys",
        (*_OF_A_MEASURE, "overlay", "against"),
        needs_finished_runs=True,
        misfit=design.not_a_sweep,
    ),
    "sensitivity": Kind(
        "variants.sensitivity.sensitivity",
        "Which keys matter",
        _OF_A_MEASURE,
        needs_finished_runs=True,
        misfit=design.not_a_sample,
    ),
    "ranking": Kind(
        "learners.ranking.ranking",
        "The learners ranked",
        ("band", "steps"),
        needs_finished_runs=True,
        misfit=design.not_pairs,
    ),
    "forms": Kind(
        "evolution.gallery.forms",
        "The commonest bodies",
        ("band",),
        needs_organisms=True,
        needs_finished_runs=True,
    ),
    "diversity": Kind(
        "evolution.diversity.diversity",
        "Diversity over time",
        ("band", "steps"),
        needs_table="forms",
    ),
    "ladders": Kind(
        "evolution.diversity.ladders",
        "Levels against minds",
        ("band", "steps"),
        needs_table="forms",
    ),
    "genes": Kind(
        "evolution.genes.genes",
        "Genes against the marker",
        ("band", "steps"),
        needs_table="genes",
        needs_every_step=True,
    ),
    "muller": _of_descent("evolution.descent.muller", "Forms rising and replacing each other"),
    "tree": _of_descent("evolution.descent.tree", "The survivors' ancestry"),
    "modes": _of_descent("evolution.diversity.modes", "Whether novelty goes on", "steps"),
}
OF_EVOLUTION = ("forms", "diversity", "ladders", "genes", "muller", "tree", "modes")
OF_LEARNERS = ("shares", "learners", "learning")
OF_TRIALS = ("card", "scores", "recovery")
OF_A_QUESTION = ("sensitivity", "response", "comparison", "series")
_OF_ONE_RUN = ("map", "globe", "forms", "muller", "tree")
# The kinds on which these options have an effect. The rest of a command's figures still get drawn.
_USING = {
    "per_area": ("bands", "latitudes", "levels", *OF_A_QUESTION),
    "baseline": ("comparison",),
    "confidence": tuple(k for k in KINDS if k not in (*_OF_ONE_RUN, "latitudes", "ladders")),
}


def drawable(request: Request, kind: str) -> list[Entry]:
    """The variants that have the data for this kind of figure."""
    needs, reader = KINDS[kind], request.reader
    return [
        entry
        for entry in request.totals.entries
        if any(map(reader.has_begun, entry.runs))
        and (entry.learners or not needs.needs_organisms)
        and (not needs.needs_finished_runs or reader.finished_runs(entry))
        and (not needs.needs_table or _has_table(request, entry, needs.needs_table))
    ]


def _has_table(request: Request, entry: Entry, table: str) -> bool:
    """Format 1 lacks some. `forms` and `genes` also have no rows if nobody ever lived."""
    if request.reader.has_rows(table, entry.runs):
        return True
    if table == "measures" or not entry.learners:
        return False
    return not request.reader.read("bands", ["organisms"], entry.runs)["organisms"].any()


def _misfit(kind: str, entries: Sequence[Entry]) -> str | None:
    if not entries:
        return "its runs have no organisms or measures, or have not got far enough."
    misfit = KINDS[kind].misfit
    return misfit(entries) if misfit else None


def fits(request: Request, kind: str, variants: Sequence[str] | None = None) -> bool:
    return _misfit(kind, _chosen(request, kind, variants)) is None


def _chosen(request: Request, kind: str, variants: Sequence[str] | None) -> list[Entry]:
    entries = drawable(request, kind)
    if entries and variants:
        found = (find_variant(entries, str(name)) for name in variants)
        entries = list({entry.key: entry for entry in found}.values())
    return entries


def taking(options: Sequence[str]) -> list[str]:
    return [name for name, kind in KINDS.items() if set(options) <= set(kind.takes)]


def first_kinds(request: Request) -> list[str]:
    """Those that a run ends with: two always, and one for each thing that its scenarios add."""
    scenarios = [entry.resolved for entry in request.totals.entries]
    events = [event for each in scenarios for event in each.get("events", ())]
    is_wanted = {
        "latitudes": any(each.get("seasons") for each in scenarios)
        or any("climate" in event["set"] or "seasons" in event["set"] for event in events),
        "learners": any(event["place"] and event["place"]["learner"] for event in events),
        "measures": any(each.get("mechanisms") for each in scenarios),
    }
    first = "card" if fits(request, "card") else "bands"
    return [first, "map", *(k for k, wanted in is_wanted.items() if wanted and fits(request, k))]


def usual_kinds(request: Request, options: Sequence[str]) -> list[str]:
    """Those that fit the batch and take these options, with the most telling first."""
    entries = request.totals.entries
    unwanted = set[str]()
    if not any(entry.is_contest for entry in entries) and not request.filters.learner:
        unwanted |= set(OF_LEARNERS)
    if all(entry.resolved["world"]["topology"] != "sphere" for entry in entries):
        unwanted.add("globe")
    biologies = [entry.resolved["organisms"] or {} for entry in entries]
    if not any("mind" in each for each in biologies):
        unwanted |= {"ladders"} if any("body_rule" in e for e in biologies) else set(OF_EVOLUTION)
    if len(entries) > MAX_EVOLVING:
        unwanted |= set(OF_EVOLUTION)
    if not any(entry.resolved["steps"] for entry in entries):
        unwanted.add("modes")
    if len(entries) == 1 and not request.measure:
        unwanted.add("series")
    if len(entries) == 1 or design.is_sample(entries):
        unwanted.add("comparison")
    if not request.against and not any(key.is_numeric for key in design.varied_keys(entries)):
        unwanted.add("response")
    if request.is_of_trials and all(entry.is_trial for entry in entries):  # where numbers are fixed
        unwanted |= {"shares", "learners", "ranking", "bands", "latitudes", "levels"}
    if (request.is_of_learners or request.is_of_trials) and not request.against:
        unwanted |= set(OF_A_QUESTION)
    if request.filters.learner and request.filters.level:  # which no log counts by band
        unwanted.add("bands")
    if request.filters.learner and request.filters.band:
        unwanted.add("levels")
    order = dict.fromkeys((*OF_TRIALS, "ranking", *OF_A_QUESTION, *OF_LEARNERS, *KINDS))
    kinds = set(taking(options)) - unwanted
    return [kind for kind in order if kind in kinds and fits(request, kind)]


def plot(request: Request, kind: str, variants: Sequence[str] | None = None) -> Plot:
    entries = _checked(request, kind, variants)
    module, function = KINDS[kind].drawn_by.rsplit(".", 1)
    draw: Callable[..., Plot] = getattr(import_module(f"alife.results.plots.{module}"), function)
    with figures.styled():
        figure = draw(request, entries)
    fonts.supply_letters(figure)
    return figure


def plot_or_notice(request: Request, kind: str, variants: Sequence[str] | None = None) -> Plot:
    """For one figure among many, which must not stop the rest."""
    try:
        return plot(request, kind, variants)
    except NothingToDraw as why:
        with figures.styled():
            return figures.notice(f'Nothing to draw as "{kind}": {why}')


def warn_of_unused(request: Request, kinds: Sequence[str]) -> None:
    """Of the options that a user gave, and that change none of these figures."""
    for option, using in _USING.items():
        if getattr(request, option) == getattr(Request, option):
            continue
        flag = f"--{option.replace('_', '-')}"
        if set(using).isdisjoint(kinds):
            advice = f"Leave it out, or choose from: {', '.join(using)}."
            warnings.warn(f"{flag} has no effect on {', '.join(kinds)}. {advice}", stacklevel=3)
        elif option == "per_area" and request.measure:
            advice = "For organisms per area, give --measure density."
            warnings.warn(f"{flag} has no effect on a --measure. {advice}", stacklevel=3)


def _checked(request: Request, kind: str, variants: Sequence[str] | None) -> list[Entry]:
    if kind not in KINDS:
        raise InputError(f'there is no figure named "{kind}". {suggest(kind, KINDS)}')
    if unfit := [option for option in request.given if option not in KINDS[kind].takes]:
        raise InputError(
            f'"{kind}" does not take --{unfit[0]}. Leave it out, or choose from: '
            f"{', '.join(taking(unfit[:1]))}."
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
