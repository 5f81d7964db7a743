"""Find the measure that a user names, among the built-in ones and those that a batch adds."""

import operator
import re
from functools import partial

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.results.measures.named import (
    BY_BAND,
    BY_PLACE,
    CONVERSIONS,
    MEASURES,
    MIND_LEVEL,
    RAREFIED,
    RATES,
    SPECIES,
    USUAL_HEADCOUNT,
    Measure,
)
from alife.results.reading.filters import Filters
from alife.results.reading.reader import GENE_PREFIX
from alife.results.reading.totals import WHOLE_WORLD, Totals
from alife.results.reading.variants import all_labels

_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
MECHANISM_PREFIX = "measures."  # reaches a name that a built-in measure also has


def _has_substances(totals: Totals) -> bool:
    return any(e.has_substances for e in totals.reader.entries)


def _is_taken(totals: Totals, name: str) -> bool:
    """Tell whether a built-in measure has this name.

    The measures of species and of conversions reserve their names only in a batch that has those.
    """
    if name.lower() == CONVERSIONS.name:
        return _has_substances(totals)
    has_species = any(entry.has_species for entry in totals.reader.entries)
    return name.lower() in MEASURES or (has_species and name.lower() in (SPECIES, RAREFIED))


def mechanism_measures(totals: Totals) -> dict[str, Measure]:
    """Return a Measure for each quantity that a batch's mechanisms logged, keyed by its name."""
    runs = (run for entry in totals.entries for run in entry.runs)
    if not totals.reader.has_rows("measures", runs):
        return {}
    is_by_band = totals.measure_names().groupby("name")["by_band"].any()
    return {
        name: Measure(
            f"{MECHANISM_PREFIX}{name}" if _is_taken(totals, name) else name,
            partial(_mechanism_measure, name),
            bounds=None,
            filters=BY_BAND if is_by_band[name] else ("steps",),
            undefined_because="nobody lived, or the mechanism gave no value",
        )
        for name in totals.measured().columns.unique("name")
        if name in is_by_band
    }


def find_measure(totals: Totals, name: str) -> Measure:
    """Look up a measure by name, and refuse it if it does not suit the user's filters.

    For example, a measure that is not logged by region cannot be limited to one region.
    """
    measure, filters = _named(totals, name.strip()), totals.filters
    if unfit := [each for each in filters.given if each not in measure.filters]:
        others = [each.name for each in MEASURES.values() if unfit[0] in each.filters]
        raise InputError(
            f"{measure.name} is not logged by {unfit[0]}. Leave that filter out, or choose from: "
            f"{', '.join(other for other in others if other not in RATES)}."
        )
    labels = ", ".join(all_labels(totals.entries))
    if measure.name == "share" and not filters.learner and not filters.level:
        raise InputError(f"whose share? Choose a level, or a learner from: {labels or 'none'}.")
    if measure.name == "score" and not any(entry.is_trial for entry in totals.entries):
        raise InputError("only a trial has scores. Give the scenario `organisms.reference`.")
    if measure.name == "score" and not filters.learner:
        raise InputError(f"whose score? Choose a learner from: {labels}.")
    if measure.name == "time_to_level" and len(filters.level) != 1:
        raise InputError("time_to_level needs the one level to reach, like --level 5.")
    why = measure.undefined_because.replace("nobody lived", _absence(filters, measure))
    return measure._replace(undefined_because=why)


def _absence(filters: Filters, measure: Measure) -> str:
    """Return words for there being no organism that passes some filters, to explain a gap."""
    place = filters._replace(level=(), learner=(), steps=None).words()
    if not (whose := filters._replace(band=(), region=(), steps=None).words()):
        return f"nobody lived{place}"
    when = " in those steps" if measure.summary == "mean" else ""
    return f"{whose.removeprefix(' of ')} never appeared{place}{when}"


def _named(totals: Totals, name: str) -> Measure:
    if name.lower() in MEASURES:
        return MEASURES[name.lower()]
    if name.lower().startswith("time_to:"):
        return _time_to(totals, name)
    if any(entry.has_species for entry in totals.entries) and (measure := _species_measure(name)):
        return measure
    if name.lower() == CONVERSIONS.name and _has_substances(totals):
        return CONVERSIONS
    own = mechanism_measures(totals)
    for spelling in (name, name.removeprefix(MECHANISM_PREFIX)):
        if spelling in own:
            return own[spelling]
    if name.lower() == MIND_LEVEL.name:
        return MIND_LEVEL
    if name.lower() == CONVERSIONS.name:
        raise InputError("these runs have no substances. Try the scenario `cambrian`.")
    if _species_measure(name):
        raise InputError("these runs have no species. Run them with --set species=true.")
    genes = (
        [GENE_PREFIX + gene for gene in totals.gene_means()] if name.startswith(GENE_PREFIX) else []
    )
    if name not in genes:  # `lives` has even those that were awake in nobody
        genes += totals.reader.gene_columns(totals.entries)
    # Where nobody ever lived no table names the genes, so any name may be one.
    is_unknown = not genes and totals.counted == "organisms" and name.startswith(GENE_PREFIX)
    if name in genes or is_unknown:
        return Measure(
            name,
            partial(_gene, name.removeprefix(GENE_PREFIX)),
            bounds=None,
            filters=BY_BAND,
            undefined_because="nobody had that gene",
        )
    names = [*(each.name for each in own.values()), *MEASURES, SPECIES, RAREFIED]
    names += [MIND_LEVEL.name, CONVERSIONS.name, "time_to:MEASURE>=VALUE", *genes]
    raise InputError(f'there is no measure "{name}". {suggest(name, dict.fromkeys(names))}')


def _time_to(totals: Totals, name: str) -> Measure:
    """Parse a name like `time_to:organisms>=100`, and return its measure."""
    parts = re.fullmatch(r"[^:]*:(.+?)([<>]=?)(.+)", name)
    value = pd.to_numeric(parts[3].strip(), errors="coerce") if parts else np.nan
    if not parts or not np.isfinite(value):
        raise InputError(
            f'"{name}": give a measure, one of >= <= > <, and a number, like '
            '"time_to:organisms>=100". A shell needs the quotes.'
        )
    inner = find_measure(totals, parts[1])
    return Measure(
        f"time_to:{inner.name}{parts[2]}{parts[3].strip()}",
        partial(_still_waiting, inner, parts[2], value),
        "time",
        unit="steps",
        filters=inner.filters,
    )


def _still_waiting(inner: Measure, sign: str, value: float, totals: Totals) -> pd.Series:
    """Return, by run and step, 0 where a condition like `organisms >= 100` holds, and else 1.

    The condition compares the measure `inner` with the number `value`, by the operator `sign`.
    """
    values = inner.at_steps(totals)
    return 1 - _SIGNS[sign](values, value).astype(float)


def _mechanism_measure(name: str, totals: Totals) -> pd.Series:
    """Return a quantity that a mechanism logged under this name, by run and step.

    If it was logged for each band, the bands are averaged, weighted by their numbers of organisms.
    """
    counts, measured = totals.by("band", "organisms"), totals.measured()[name]
    names = totals.measure_names()
    counts = counts[counts.index.isin(names.index[names["name"] == name], "run")]
    values = measured.reindex(index=counts.index, columns=counts.columns)
    means = (values * counts).sum(axis=1) / counts.where(values.notna()).sum(axis=1)
    if WHOLE_WORLD in measured and not totals.filters.band:
        return means.fillna(measured[WHOLE_WORLD].reindex(counts.index))
    return means


def _gene(name: str, totals: Totals) -> pd.Series:
    return totals.gene_means().reindex(index=totals.logged(), columns=[name])[name]


def _species_measure(name: str) -> Measure | None:
    """Return the measure that counts species, given its name. Any other name gives None.

    `species` counts those alive. `rarefied_species:50` counts those to expect in a sample of 50
    organisms. With no number, the sample has 20.
    """
    kind, has_headcount, given = name.lower().partition(":")
    if (kind, has_headcount) == (SPECIES, ""):
        return Measure(SPECIES, Totals.richness, filters=BY_PLACE)
    if kind != RAREFIED:
        return None
    if has_headcount and not re.fullmatch(r" *[1-9][0-9]{0,8}", given):
        raise InputError(f'"{name}": give a headcount from 1 up, like {RAREFIED}:50.')
    headcount = int(given or USUAL_HEADCOUNT)
    return Measure(
        f"{RAREFIED}:{headcount}",
        partial(Totals.richness, headcount=headcount),
        unit=f"species among {headcount:,} organisms",
        bounds=(1, headcount),
        filters=BY_PLACE,
        undefined_because=f"fewer than {headcount:,} were alive",
    )
