"""List every kind of figure: what draws it, which options it takes, and when it applies."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from alife.figures.drawing.canvas import Plot
from alife.figures.evolution import descent, diversity, gallery, genes
from alife.figures.learners import assay, contests, trials
from alife.figures.species import conversions, food_web, guide, roles, tree
from alife.figures.variants import comparison, effects, response, search, sensitivity
from alife.figures.world import maps, mechanisms, population, ranges
from alife.results.measures.assay import released
from alife.results.reading import grids, variants
from alife.results.reading.filters import FILTERS
from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request

MAX_EVOLVING = 12  # variants. With more, the figures of evolution are slow, so only drawn by name.
BAND, LEVEL, LEARNER, STEPS, REGION = FILTERS
MEASURE, OVERLAY, AGAINST, COLOUR, SPECIES = "measure", "overlay", "against", "colour", "species"
PER_AREA, BASELINE, CONFIDENCE, AT = "per_area", "baseline", "confidence", "at"


class FigureKind(NamedTuple):
    """A figure kind holds the function that draws a figure, and the rules for when it applies."""

    draw: Callable[[Request, Sequence[StoredVariant]], Plot]
    caption: str  # its heading in a report
    # The options that it accepts, of those that `Request.given` lists. Others are refused.
    takes: tuple[str, ...] = ()
    # Which of PER_AREA, BASELINE and CONFIDENCE change it.
    affected_by: tuple[str, ...] = (CONFIDENCE,)
    # A variant is drawn only if it passes all of these tests.
    needs: tuple[Callable[[Reader, StoredVariant], object], ...] = ()
    why_no_data: str = "its runs have no organisms or measures, or have not got far enough."
    needs_every_step: bool = False  # so a folder that was loaded with `steps` is refused
    # Returns the reason why these variants' design does not suit it, or None if it does.
    why_unfit: Callable[[Sequence[StoredVariant]], str | None] | None = None
    # Whether `alife plot` and the report draw it when no kind is named.
    is_usual: Callable[[Request], object] = lambda request: True
    # `alife run` draws it at the end if this is true of any variant.
    is_drawn_after_run: Callable[[StoredVariant], object] = lambda entry: False
    note: str = ""  # printed under it in a report, to say what the figure does not say itself
    is_to_scale: bool = False  # whether it draws in inches, and so needs its own size


def _has_organisms(reader: Reader, entry: StoredVariant) -> bool:
    return bool(entry.learners)


def _has_lives(reader: Reader, entry: StoredVariant) -> bool:
    return entry.has_lives


def _has_logged(table: str, reader: Reader, entry: StoredVariant) -> bool:
    """Return whether a variant has rows in this table, or has none only because nobody lived.

    Folders of format 1 lack the tables `forms` and `genes`.
    """
    if reader.has_rows(table, entry.runs):
        return True
    return not reader.read("bands", ["organisms"], entry.runs)["organisms"].any()


def _numbers_vary(request: Request) -> bool:
    """Return whether populations can change, which they cannot if every variant is a trial."""
    return not (request.is_of_trials and all(each.is_trial for each in request.totals.entries))


def _has_rivals(request: Request) -> bool:
    return bool(request.filters.learner) or any(e.is_contest for e in request.totals.entries)


def _is_of_variants(request: Request) -> bool:
    """Tell whether the user is asking to compare a batch's variants, as opposed to learners."""
    return bool(request.against) or not (request.is_of_learners or request.is_of_trials)


def _has_curve(request: Request) -> bool:
    """Tell whether there is a scenario key to plot a measure against.

    There is if the user named one with `--against`, or if a numeric key varies in the batch.
    """
    keys = variants.varied_keys(request.totals.entries)
    return bool(request.against) or any(key.is_numeric for key in keys)


def _has_alternatives(request: Request) -> bool:
    """Tell whether a batch has several variants, other than by sampling one scenario's keys."""
    return len(request.totals.entries) > 1 and not variants.is_sample(request.totals.entries)


def _has_traits(request: Request, traits: Sequence[str]) -> bool:
    entries = request.totals.entries
    return len(entries) <= MAX_EVOLVING and any(e.has(trait) for e in entries for trait in traits)


def _evolves(request: Request) -> bool:
    entries = request.totals.entries
    has_species = len(entries) <= MAX_EVOLVING and any(entry.has_species for entry in entries)
    return has_species or _has_traits(request, ["mind", "body_rule"])


def _climate_moves(entry: StoredVariant) -> bool:
    changed = {key for event in entry.resolved.get("events", ()) for key in event["set"]}
    return bool(entry.resolved.get("seasons") or changed & {"climate", "seasons"})


def _is_invaded(entry: StoredVariant) -> bool:
    """Return whether one of the variant's events places organisms of a named learner."""
    return any(
        each["place"] and each["place"]["learner"] for each in entry.resolved.get("events", ())
    )


_FINISHED = (Reader.finished_runs,)  # the survivors are in `lives` only then
_of_rivals = partial(FigureKind, takes=(BAND, LEARNER, STEPS), needs=(_has_organisms, *_FINISHED))
_of_trials = partial(_of_rivals, why_unfit=variants.why_not_trials)
_of_a_measure = partial(
    FigureKind, takes=(*FILTERS, MEASURE), affected_by=(PER_AREA, CONFIDENCE), needs=_FINISHED
)
_of_evolution = partial(FigureKind, needs=(_has_organisms, *_FINISHED), is_usual=_evolves)
_of_forms = partial(
    _of_evolution, takes=(BAND, STEPS), needs=(_has_organisms, partial(_has_logged, "forms"))
)
_of_descent = partial(_of_evolution, needs_every_step=True)
_NO_LIVES = "no run has finished with organisms and the table `lives`. See the key `log.lives`."
_of_lives = partial(
    _of_descent, needs=(_has_organisms, _has_lives, *_FINISHED), why_no_data=_NO_LIVES
)
_of_species = partial(
    FigureKind,
    takes=(BAND, STEPS),
    affected_by=(),
    needs=(lambda reader, entry: entry.has_species,),
    why_no_data="no run with species has begun. For those, run with --set species=true.",
)
_of_tissues = partial(
    _of_species,
    needs=(lambda reader, entry: entry.has_tissues,),
    why_no_data="no run with tissues has begun. For those, run with --set organisms.tissues=true.",
)

OF_ASSAYS = {
    "assay": FigureKind(
        assay.assay,
        "The specimens compared",
        needs=(lambda reader, entry: released(entry), *_FINISHED),
        needs_every_step=True,
        why_no_data="no run of an assay has finished. Make one with `alife assay`.",
        is_to_scale=True,
    )
}
OF_TRIALS = {
    "card": _of_trials(trials.card, "The learners' report card"),
    "scores": _of_trials(
        trials.over_time,
        "Learners' scores over time",
        note="The random learner scores 0, and the reference learner 1. Any dotted line marks a "
        "step at which food and poison change places.",
    ),
    "recovery": _of_trials(
        trials.recovery, "Recovery from reversals", why_unfit=variants.why_no_reversals
    ),
}
OF_PAIRS = {
    "ranking": FigureKind(
        contests.ranking,
        "The learners ranked",
        (BAND, REGION, STEPS),
        needs=_FINISHED,
        why_unfit=variants.why_not_pairs,
        is_usual=_numbers_vary,
    )
}
OF_VARIANTS = {
    "sensitivity": _of_a_measure(
        sensitivity.sensitivity,
        "Which settings matter",
        why_unfit=variants.why_not_a_sample,
        is_usual=_is_of_variants,
    ),
    "effects": _of_a_measure(
        effects.effects,
        "Main effects and interactions",
        why_unfit=grids.why_not_a_grid,
        is_usual=lambda r: _is_of_variants(r) and len(grids.factors_of(r.totals.entries)) > 1,
    ),
    "response": _of_a_measure(
        response.response,
        "The response to the swept keys",
        takes=(*FILTERS, MEASURE, OVERLAY, AGAINST),
        why_unfit=variants.why_not_a_sweep,
        is_usual=lambda r: _is_of_variants(r) and _has_curve(r),
    ),
    "comparison": _of_a_measure(
        comparison.comparison,
        "The variants compared",
        affected_by=(PER_AREA, BASELINE, CONFIDENCE),
        is_usual=lambda r: _is_of_variants(r) and _has_alternatives(r),
    ),
    "series": _of_a_measure(
        comparison.series,
        "The measure over time",
        takes=(*FILTERS, MEASURE, OVERLAY),
        needs=(),
        is_usual=lambda r: _is_of_variants(r) and (r.measure or len(r.totals.entries) > 1),
    ),
}
OF_LEARNERS = {
    "shares": _of_rivals(
        contests.shares,
        "Each learner's mean share",
        takes=(BAND, REGION, LEARNER, STEPS),
        is_usual=lambda r: _has_rivals(r) and _numbers_vary(r),
    ),
    "learners": FigureKind(
        contests.learners,
        "Learners' shares over time",
        (BAND, REGION, LEARNER, STEPS, OVERLAY),
        needs=(_has_organisms,),
        is_usual=lambda r: _has_rivals(r) and _numbers_vary(r),
        is_drawn_after_run=_is_invaded,
    ),
    "learning": _of_rivals(
        contests.learning,
        "Learning curves",
        takes=(LEARNER, OVERLAY),
        needs_every_step=True,
        is_usual=_has_rivals,
    ),
}
OF_THE_WORLD = {
    "bands": FigureKind(
        population.bands,
        "Population by latitude band",
        (BAND, LEVEL, LEARNER, STEPS, MEASURE, OVERLAY),
        (PER_AREA, CONFIDENCE),
        # No log counts by learner, level and band at once.
        is_usual=lambda r: _numbers_vary(r) and not (r.filters.learner and r.filters.level),
    ),
    "regions": FigureKind(
        population.regions,
        "Population by region",
        (REGION, LEVEL, LEARNER, STEPS, MEASURE, OVERLAY),
        (PER_AREA, CONFIDENCE),
        needs=(lambda reader, entry: entry.regions,),
        is_usual=_numbers_vary,
        why_no_data="no run with regions has begun. Those come from a scenario's `geography`.",
        is_drawn_after_run=lambda entry: entry.regions,
    ),
    "latitudes": FigureKind(
        population.latitudes,
        "Population by latitude over time",
        (STEPS,),
        (PER_AREA,),
        note="Each column is one moment, from pole to pole. Lines across are the bands' borders.",
        is_usual=_numbers_vary,
        is_drawn_after_run=_climate_moves,
    ),
    "levels": FigureKind(
        population.levels,
        "Organisms by level over time",
        (*FILTERS, OVERLAY),
        (PER_AREA, CONFIDENCE),
        note="The levels are stacked from 1 upward. Thin white lines only separate them.",
        needs=(_has_organisms,),
        is_usual=lambda r: _numbers_vary(r) and not (r.filters.learner and r.filters.band),
    ),
    "map": FigureKind(maps.world_map, "The world as a map", (COLOUR, AT), affected_by=()),
    "globe": FigureKind(
        partial(maps.world_map, as_globe=True),
        "The world as a globe",
        (COLOUR, AT),
        affected_by=(),
        is_usual=lambda r: "sphere" in (e.resolved["world"]["topology"] for e in r.totals.entries),
    ),
    "range": FigureKind(
        ranges.ranges,
        "Where organisms live",
        (SPECIES, LEVEL, LEARNER, STEPS),
        affected_by=(),
        needs=(_has_organisms,),
        needs_every_step=True,
        is_usual=lambda r: r.species,  # it needs a replay, so it is drawn only on request
    ),
    "measures": FigureKind(
        mechanisms.measures,
        "What the mechanisms measured",
        (BAND, STEPS, OVERLAY),
        needs=(lambda reader, entry: reader.has_rows("measures", entry.runs),),
        is_drawn_after_run=lambda entry: entry.resolved.get("mechanisms"),
    ),
}
OF_SPECIES = {
    "guide": _of_species(
        guide.guide,
        "A field guide to the species",
        needs_every_step=True,
        is_drawn_after_run=lambda entry: entry.has_species,
    ),
    "species": _of_species(
        tree.species, "The tree of species", needs_every_step=True, is_to_scale=True
    ),
    "web": _of_tissues(
        food_web.web, "The food web", takes=(STEPS,), needs_every_step=True, is_to_scale=True
    ),
    "tissues": _of_tissues(roles.tissues, "Cells' roles over time and by band"),
}
OF_SUBSTANCES = {
    "conversions": FigureKind(
        conversions.conversions,
        "Conversions at work over time",
        (BAND, LEVEL, STEPS, OVERLAY),
        needs=(lambda reader, entry: entry.has_substances,),
        why_no_data="no run with substances has begun. For those, try the scenario `cambrian`.",
        is_drawn_after_run=lambda entry: entry.has_substances,
    )
}
OF_EVOLUTION = {
    "forms": _of_lives(
        gallery.forms,
        "The commonest bodies",
        (BAND,),
        affected_by=(),
        needs_every_step=False,
        is_to_scale=True,
    ),
    "diversity": _of_forms(diversity.diversity, "Diversity over time"),
    "ladders": _of_forms(
        diversity.ladders,
        "Organisms by level and mind level",
        note="On the white line, a mind is at its body's level.",
        affected_by=(),
        is_usual=lambda r: _has_traits(r, ["mind"]),
    ),
    "genes": _of_descent(
        genes.genes,
        "Genes against the neutral marker",
        (BAND, STEPS),
        note="The marker is a gene that does nothing, so it shows how far luck alone can move one.",
        needs=(_has_organisms, partial(_has_logged, "genes")),
    ),
    "muller": _of_lives(
        descent.muller,
        "Forms or species replacing each other",
        note="Each colour is a form or a species, and lies inside the one that it came from. White "
        "lines and gaps are the rarest, which have no colour of their own.",
        affected_by=(),
        needs=(_has_organisms, lambda _, entry: entry.has_species or entry.has_lives, *_FINISHED),
    ),
    "tree": _of_lives(descent.tree, "The survivors' ancestry", affected_by=()),
    "modes": _of_lives(
        diversity.modes,
        "Whether new forms or species keep arising",
        (STEPS,),
        note="A neutral line is the control: what drift alone would give on the same family tree.",
        is_usual=lambda r: _evolves(r) and any(e.resolved["steps"] for e in r.totals.entries),
    ),
}
OF_SEARCHES = {
    "search": FigureKind(
        search.search,
        "How the answer was found",
        affected_by=(),
        needs=(lambda reader, _: reader.manifest.get("is_search"),),
        why_no_data="its scenario has no `search`.",
    )
}
# The most informative kinds come first.
KINDS = OF_SEARCHES | OF_ASSAYS | OF_TRIALS | OF_PAIRS | OF_VARIANTS | OF_LEARNERS
KINDS |= OF_SPECIES | OF_SUBSTANCES | OF_THE_WORLD | OF_EVOLUTION
