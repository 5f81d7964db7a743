"""Every kind of figure: what draws it, what it needs and takes, and when it is drawn unasked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from alife.results.measures.assay import released
from alife.results.plots.drawing.figures import Plot
from alife.results.plots.evolution import descent, diversity, gallery, genes
from alife.results.plots.learners import assay, contests, ranking, trials
from alife.results.plots.species import guide, spindles, tissues, web
from alife.results.plots.variants import comparison, response, sensitivity
from alife.results.plots.world import maps, mechanisms, population, ranges
from alife.results.reading import design
from alife.results.reading.filters import FILTERS
from alife.results.reading.reader import Reader
from alife.results.reading.variants import Entry
from alife.results.request import Request

MAX_EVOLVING = 12  # variants. With more, the figures of evolution are slow, so only drawn by name.
BAND, LEVEL, LEARNER, STEPS, REGION = FILTERS
MEASURE, OVERLAY, AGAINST, COLOUR, SPECIES = "measure", "overlay", "against", "colour", "species"
PER_AREA, BASELINE, CONFIDENCE, AT = "per_area", "baseline", "confidence", "at"


class Kind(NamedTuple):
    draw: Callable[[Request, Sequence[Entry]], Plot]
    caption: str
    takes: tuple[str, ...] = ()  # of the options that `Request.given` lists. Others are refused.
    heeds: tuple[str, ...] = (CONFIDENCE,)  # or PER_AREA or BASELINE. Others are refused.
    needs: tuple[Callable[[Reader, Entry], object], ...] = ()  # of a variant, for it to be drawn
    needs_every_step: bool = False  # so that a folder loaded with `steps` will not do
    misfit: Callable[[Sequence[Entry]], str | None] | None = None  # why a design does not fit
    is_usual: Callable[[Request], object] = lambda request: True  # where no kind is named
    lacking: str = "its runs have no organisms or measures, or have not got far enough."
    ends_a_run: Callable[[Entry], object] = lambda entry: False  # if true of any variant
    note: str = ""  # for a report: what the figure does not say itself


def _organisms(reader: Reader, entry: Entry) -> bool:
    return bool(entry.learners)


def _lives(reader: Reader, entry: Entry) -> bool:
    return entry.has_lives


def _logged(table: str, reader: Reader, entry: Entry) -> bool:
    """Format 1 lacks `forms` and `genes`. They also have no rows if nobody ever lived."""
    if reader.has_rows(table, entry.runs):
        return True
    return not reader.read("bands", ["organisms"], entry.runs)["organisms"].any()


def _numbers_vary(request: Request) -> bool:
    """In a trial they are fixed."""
    return not (request.is_of_trials and all(each.is_trial for each in request.totals.entries))


def _has_rivals(request: Request) -> bool:
    return bool(request.filters.learner) or any(e.is_contest for e in request.totals.entries)


def _is_of_variants(request: Request) -> bool:
    return bool(request.against) or not (request.is_of_learners or request.is_of_trials)


def _has_curve(request: Request) -> bool:
    keys = design.varied_keys(request.totals.entries)
    return bool(request.against) or any(key.is_numeric for key in keys)


def _has_alternatives(request: Request) -> bool:
    return len(request.totals.entries) > 1 and not design.is_sample(request.totals.entries)


def _has_traits(request: Request, traits: Sequence[str]) -> bool:
    entries = request.totals.entries
    return len(entries) <= MAX_EVOLVING and any(e.has(trait) for e in entries for trait in traits)


def _evolves(request: Request) -> bool:
    entries = request.totals.entries
    has_species = len(entries) <= MAX_EVOLVING and any(entry.has_species for entry in entries)
    return has_species or _has_traits(request, ["mind", "body_rule"])


def _climate_moves(entry: Entry) -> bool:
    changed = {key for event in entry.resolved.get("events", ()) for key in event["set"]}
    return bool(entry.resolved.get("seasons") or changed & {"climate", "seasons"})


def _is_invaded(entry: Entry) -> bool:
    return any(
        each["place"] and each["place"]["learner"] for each in entry.resolved.get("events", ())
    )


_FINISHED = (Reader.finished_runs,)  # the survivors are in `lives` only then
_of_rivals = partial(Kind, takes=(BAND, LEARNER, STEPS), needs=(_organisms, *_FINISHED))
_of_trials = partial(_of_rivals, misfit=design.not_trials)
_of_a_measure = partial(
    Kind, takes=(*FILTERS, MEASURE), heeds=(PER_AREA, CONFIDENCE), needs=_FINISHED
)
_of_evolution = partial(Kind, needs=(_organisms, *_FINISHED), is_usual=_evolves)
_of_forms = partial(
    _of_evolution, takes=(BAND, STEPS), needs=(_organisms, partial(_logged, "forms"))
)
_of_descent = partial(_of_evolution, needs_every_step=True)
_NO_LIVES = "no run has finished with organisms and the table `lives`. See the key `log.lives`."
_of_lives = partial(_of_descent, needs=(_organisms, _lives, *_FINISHED), lacking=_NO_LIVES)
_of_species = partial(
    Kind,
    takes=(BAND, STEPS),
    heeds=(),
    needs=(lambda reader, entry: entry.has_species,),
    lacking="no run with species has begun. For those, run with --set species=true.",
)
_of_tissues = partial(
    _of_species,
    needs=(lambda reader, entry: entry.has_tissues,),
    lacking="no run with tissues has begun. For those, run with --set organisms.tissues=true.",
)

OF_ASSAYS = {
    "assay": Kind(
        assay.assay,
        "The specimens compared",
        needs=(lambda reader, entry: released(entry), *_FINISHED),
        needs_every_step=True,
        lacking="no run of an assay has finished. Make one with `alife assay`.",
    )
}
OF_TRIALS = {
    "card": _of_trials(trials.card, "The report card"),
    "scores": _of_trials(
        trials.over_time,
        "Scores over time",
        note="0 is the reward of random and 1 that of the reference. Any dotted line marks a "
        "step at which food and poison change places.",
    ),
    "recovery": _of_trials(trials.recovery, "Recovery from reversals", misfit=design.no_reversals),
}
OF_PAIRS = {
    "ranking": Kind(
        ranking.ranking,
        "The learners ranked",
        (BAND, REGION, STEPS),
        needs=_FINISHED,
        misfit=design.not_pairs,
        is_usual=_numbers_vary,
    )
}
OF_VARIANTS = {
    "sensitivity": _of_a_measure(
        sensitivity.sensitivity,
        "Which keys matter",
        misfit=design.not_a_sample,
        is_usual=_is_of_variants,
    ),
    "response": _of_a_measure(
        response.response,
        "The response to the swept keys",
        takes=(*FILTERS, MEASURE, OVERLAY, AGAINST),
        misfit=design.not_a_sweep,
        is_usual=lambda r: _is_of_variants(r) and _has_curve(r),
    ),
    "comparison": _of_a_measure(
        comparison.comparison,
        "The variants compared",
        heeds=(PER_AREA, BASELINE, CONFIDENCE),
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
        "Shares with intervals",
        takes=(BAND, REGION, LEARNER, STEPS),
        is_usual=lambda r: _has_rivals(r) and _numbers_vary(r),
    ),
    "learners": Kind(
        contests.learners,
        "Shares over time",
        (BAND, REGION, LEARNER, STEPS, OVERLAY),
        needs=(_organisms,),
        is_usual=lambda r: _has_rivals(r) and _numbers_vary(r),
        ends_a_run=_is_invaded,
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
    "bands": Kind(
        population.bands,
        "Population by latitude band",
        (BAND, LEVEL, LEARNER, STEPS, MEASURE, OVERLAY),
        (PER_AREA, CONFIDENCE),
        # No log counts by learner, level and band at once.
        is_usual=lambda r: _numbers_vary(r) and not (r.filters.learner and r.filters.level),
    ),
    "regions": Kind(
        population.regions,
        "Population by region",
        (REGION, LEVEL, LEARNER, STEPS, MEASURE, OVERLAY),
        (PER_AREA, CONFIDENCE),
        needs=(lambda reader, entry: entry.regions,),
        is_usual=_numbers_vary,
        lacking="no run with regions has begun. Those come from a scenario's `geography`.",
        ends_a_run=lambda entry: entry.regions,
    ),
    "latitudes": Kind(
        population.latitudes,
        "Latitude against time",
        (STEPS,),
        (PER_AREA,),
        note="Each column is one moment, from pole to pole. Lines across are the bands' borders.",
        is_usual=_numbers_vary,
        ends_a_run=_climate_moves,
    ),
    "levels": Kind(
        population.levels,
        "Levels over time",
        (*FILTERS, OVERLAY),
        (PER_AREA, CONFIDENCE),
        note="The levels are stacked from 1 upward. Thin white lines only part one from the next.",
        needs=(_organisms,),
        is_usual=lambda r: _numbers_vary(r) and not (r.filters.learner and r.filters.band),
    ),
    "map": Kind(maps.world_map, "The world as a map", (COLOUR, AT), heeds=()),
    "globe": Kind(
        partial(maps.world_map, as_globe=True),
        "The world as a globe",
        (COLOUR, AT),
        heeds=(),
        is_usual=lambda r: "sphere" in (e.resolved["world"]["topology"] for e in r.totals.entries),
    ),
    "range": Kind(
        ranges.ranges,
        "Where they live",
        (SPECIES, LEVEL, LEARNER, STEPS),
        heeds=(),
        needs=(_organisms,),
        needs_every_step=True,
        is_usual=lambda r: r.species,  # it takes a replay
    ),
    "measures": Kind(
        mechanisms.measures,
        "What the mechanisms measured",
        (BAND, STEPS, OVERLAY),
        needs=(lambda reader, entry: reader.has_rows("measures", entry.runs),),
        ends_a_run=lambda entry: entry.resolved.get("mechanisms"),
    ),
}
OF_SPECIES = {
    "guide": _of_species(
        guide.guide,
        "A field guide",
        needs_every_step=True,
        ends_a_run=lambda entry: entry.has_species,
    ),
    "species": _of_species(spindles.species, "The tree of species", needs_every_step=True),
    "web": _of_tissues(web.web, "The food web", takes=(STEPS,), needs_every_step=True),
    "tissues": _of_tissues(tissues.tissues, "Roles over time and by band"),
}
OF_EVOLUTION = {
    "forms": _of_lives(
        gallery.forms, "The commonest bodies", (BAND,), heeds=(), needs_every_step=False
    ),
    "diversity": _of_forms(diversity.diversity, "Diversity over time"),
    "ladders": _of_forms(
        diversity.ladders,
        "Levels against minds",
        note="On the white line, a mind is at its body's level.",
        heeds=(),
        is_usual=lambda r: _has_traits(r, ["mind"]),
    ),
    "genes": _of_descent(
        genes.genes,
        "Genes against the marker",
        (BAND, STEPS),
        note="The marker is a gene that does nothing, so it shows how far luck alone can move one.",
        needs=(_organisms, partial(_logged, "genes")),
    ),
    "muller": _of_lives(
        descent.muller,
        "Forms or species replacing each other",
        note="Each colour is a form or a species, and lies inside the one that it came from. White "
        "lines and gaps are the rarest, which have no colour of their own.",
        heeds=(),
        needs=(_organisms, lambda _, entry: entry.has_species or entry.has_lives, *_FINISHED),
    ),
    "tree": _of_lives(descent.tree, "The survivors' ancestry", heeds=()),
    "modes": _of_lives(
        diversity.modes,
        "Whether novelty goes on",
        (STEPS,),
        note="A neutral line is the control: what drift alone would give on the same family tree.",
        is_usual=lambda r: _evolves(r) and any(e.resolved["steps"] for e in r.totals.entries),
    ),
}
# The most telling come first.
KINDS = OF_ASSAYS | OF_TRIALS | OF_PAIRS | OF_VARIANTS | OF_LEARNERS
KINDS |= OF_SPECIES | OF_THE_WORLD | OF_EVOLUTION
