"""Compare a batch's variants with each other, or the learners within each variant.

Learners are compared by their share of the body cells, or by their score in a trial.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.results.measures import named
from alife.results.measures.measurement import SECOND_HALF, WHOLE_RUN, Measurement, finished_entries
from alife.results.reading.totals import Totals, by_run, for_each_variant
from alife.results.reading.variants import StoredVariant, all_labels, find_variant, titles
from alife.results.statistics import estimates
from alife.results.statistics.estimates import (
    BASELINE,
    FRACTION,
    HIGHER,
    LOWER,
    UNBOUNDED,
    UNDEFINED,
    Bounds,
)
from alife.scenario.design.sample import is_sampled
from alife.terms import Array

Row = dict[str, Any]

# Reward is also given for these spans of age, each from its first step to just before its second.
AGE_SPANS = {
    "reward_age_0_9": (0, 10),
    "reward_age_10_39": (10, 40),
    "reward_age_40_up": (40, np.inf),
}
# For each mean that some runs may lack, the column that counts those that have it.
RUNS_OF = {"extinct": "runs_lived"} | {span: span.replace("reward", "runs") for span in AGE_SPANS}
_NO_CONTRAST = estimates.contrast(np.empty(0), 0.95) | dict.fromkeys(
    ("verdict", "corrected_verdict"), BASELINE
)


def _as_table(
    rows: list[Row], totals: Totals, measure: str, words: str, confidence: float, about: Row
) -> pd.DataFrame:
    """Make a comparison's rows into a DataFrame, with what is needed to put it into words.

    That goes in `attrs`: the measure's name and title, the confidence, the items of the dict
    `about`, the sampled keys and the number of variants left out.
    """
    table = pd.DataFrame(rows)
    table.attrs = {"measure": measure, "confidence": confidence, "words": words} | about
    table.attrs["n_left_out"] = len(totals.reader.entries) - len(totals.entries)
    sampled = (entry.about for entry in totals.entries if is_sampled(entry.variant))
    table.attrs["sampled"] = list({key: None for each in sampled for key in list(each)[2:]})
    return table


def compare_variants(
    measured: Measurement, baseline: str | None, confidence: float
) -> pd.DataFrame:
    """Compare a measure between variants, in a table with a row for each.

    A row has the variant's mean, and its difference from the variant named `baseline`, which by
    default is the first. Runs are paired by seed.
    """
    entries = finished_entries(measured.totals)
    reference = entries[0] if baseline is None else find_variant(entries, str(baseline))
    title, rows, family = titles(each.key for each in entries)[reference.key], [], []
    for entry in entries:
        runs, values = measured.of(entry), measured.values(entry)
        differences = measured.differences(entry, reference)
        row = measured.estimate(entry, confidence) | estimates.interquartile_mean(
            values, confidence
        )
        row |= {"baseline": title, "pairs": len(differences), "undefined": len(runs) - len(values)}
        if entry is reference:
            row |= _NO_CONTRAST
        elif not len(values) or not len(measured.values(reference)):
            row |= _NO_CONTRAST | {"verdict": estimates.TOO_FEW, "corrected_verdict": UNDEFINED}
        else:
            row |= estimates.contrast(differences, confidence, measured.bounds)
            family.append(([row], differences))
        rows.append(row)
    _correct(family, confidence, measured.bounds)
    name, undefined = measured.name, measured.runs["why"].value_counts().to_dict()
    about = {"by_level": name == "share" and _by_level(entries), "undefined": undefined}
    return _as_table(rows, measured.totals, name, measured.words, confidence, about)


def _correct(family: Sequence[tuple[list[Row], Array]], confidence: float, bounds: Bounds) -> None:
    """Judge several comparisons together, allowing for their number, and record the verdicts.

    Each item of `family` holds one comparison's rows of a table and its differences, run by run.
    Each row gains a `corrected_verdict`. A second row, if there is one, shows the same two learners
    the other way round, and gets the opposite verdict.
    """
    verdicts = estimates.corrected_verdicts([each for _, each in family], confidence, bounds)
    for (rows, _), verdict in zip(family, verdicts, strict=True):
        mirrored = {HIGHER: LOWER, LOWER: HIGHER}.get(verdict, verdict)
        for row, told in zip(rows, (verdict, mirrored), strict=False):
            row["corrected_verdict"] = told


def _by_level(entries: Sequence[StoredVariant]) -> bool:
    """Tell whether any variant hands out its learners by level."""
    return any(len(entry.learners) > 1 and not entry.is_contest for entry in entries)


def mean_shares(totals: Totals) -> pd.DataFrame:
    """Return each learner's mean share of body cells, as a table of finished runs by learner."""
    shares = named.shares(totals).reindex(columns=all_labels(totals.entries), fill_value=0)
    means = by_run(shares[totals.in_window(shares.index, second_half=True)]).mean()
    return means[means.index.isin(totals.reader.finished)]


def _check_baseline(baseline: str | None, labels: Sequence[str]) -> None:
    if baseline is not None and baseline not in labels:
        raise InputError(f'no learner has the label "{baseline}". {suggest(baseline, labels)}')


def compare_learners(totals: Totals, baseline: str | None, confidence: float) -> pd.DataFrame:
    """Compare the learners within each variant by their shares of the body cells, run by run.

    The table has a row for each variant, learner and rival learner.
    """
    entries = finished_entries(totals)
    labels = all_labels(entries)
    if not labels:
        raise InputError("these runs have no organisms to have shares. Try --measure wild_cells.")
    _check_baseline(baseline, labels)
    entries = [e for e in entries if e.learners and (baseline is None or baseline in e.labels)]
    shares, fates = mean_shares(totals.among(entries)), _fates(totals.among(entries))
    n_finished = sum(len(totals.reader.finished_runs(entry)) for entry in entries)
    n_runs, n_empty = len(shares), int((shares.sum(axis=1) == 0).sum())
    rows, pairs = [], dict[object, tuple[list[Row], Array]]()
    shares_of = for_each_variant(entries, shares, shares.index)
    fates_of = for_each_variant(entries, fates, fates["run"])
    for entry, own, own_fates in zip(entries, shares_of, fates_of, strict=True):
        for row in _learner_rows(entry, own, own_fates, baseline, confidence):
            rows.append(row)
            if row["rival"] is not None:
                differences = (own[row["learner"]] - own[row["rival"]]).to_numpy()
                row |= estimates.contrast(differences, confidence, FRACTION)
                pair = id(entry), frozenset((row["learner"], row["rival"]))
                pairs.setdefault(pair, ([], differences))[0].append(row)
    _correct(list(pairs.values()), confidence, FRACTION)
    words = "share of body cells" + totals.filters.words(SECOND_HALF)
    about: Row = {"n_runs": n_runs, "n_empty": n_empty, "n_outside": n_finished - n_runs}
    about["by_level"] = _by_level(entries)
    return _as_table(rows, totals, "share", words, confidence, about)


def _learner_rows(
    entry: StoredVariant,
    shares: pd.DataFrame,
    fates: pd.DataFrame,
    baseline: str | None,
    confidence: float,
) -> Iterator[Row]:
    for label in entry.labels:
        values, own = shares[label].to_numpy(), fates[fates["learner"] == label]
        row = {
            **entry.about,
            "learner": label,
            "runs": len(values),
            **estimates.mean("share", values, confidence, FRACTION),
            **estimates.interquartile_mean(values, confidence),
            **estimates.proportion("extinct", own["extinct"].dropna().to_numpy(), confidence),
            **{span: own[span].mean() for span in AGE_SPANS},
            **{count: int(own[name].count()) for name, count in RUNS_OF.items()},
        }
        rivals: list[str | None] = [
            each for each in entry.labels if each != label and baseline in (None, each)
        ]
        yield from (row | {"rival": rival} | _NO_CONTRAST for rival in rivals or [None])


def _fates(totals: Totals) -> pd.DataFrame:
    """Return how each learner fared in each run: its rewards by age, and whether it died out.

    A learner that never lived in a run has no row for it. The column `extinct` is 1 if the learner
    had no body cells at the last of the steps that the user chose, and 0 if it had some.
    """
    runs = [run for entry in totals.entries for run in totals.reader.finished_runs(entry)]
    ages = totals.reader.read("ages", None, runs)
    ages = ages.assign(reward=ages["mean_reward"] * ages["organism_steps"])
    keys, fates = [ages["run"], ages["learner"]], {}
    for name, (first, end) in AGE_SPANS.items():
        span = ages[["reward", "organism_steps"]].where(ages["age"].between(first, end, "left"))
        sums = span.groupby(keys, observed=True).sum()
        fates[name] = sums["reward"] / sums["organism_steps"]
    table = pd.DataFrame(fates).reset_index().astype({"run": str, "learner": str})
    cells = totals.by("learner", "body_cells")
    last = by_run(cells[totals.in_window(cells.index)]).last()
    extinct = (last == 0).astype(float).where(last.notna()).reset_index().astype({"run": str})
    # `ages` lacks those that were killed before their first step.
    seen = by_run(cells).max().reset_index().astype({"run": str})
    seen = seen.melt("run", var_name="learner").query("value > 0 and run in @runs")
    table = table.merge(seen[["run", "learner"]].astype(str), "outer")
    return table.merge(extinct.melt("run", var_name="learner", value_name="extinct"), "left")


def report_card(totals: Totals, baseline: str | None, confidence: float) -> pd.DataFrame:
    """Return a row for each trial and learner, with the learner's mean score and its interval.

    With a `baseline` learner, each other learner is also compared with it, run by run.
    """
    entries = [entry for entry in finished_entries(totals) if entry.is_trial]
    if not entries:
        raise InputError(f"{totals.reader.folder} has no finished trial. Run it to its end.")
    _check_baseline(baseline, all_labels(entries))
    trials = totals.among(entries)
    rewards = named.mean_rewards(trials)
    scored = named.as_scores(rewards, rewards)
    rows, family = [], []
    for entry in entries:
        runs = totals.reader.finished_runs(entry)
        own, paid = (each.reindex(runs, columns=entry.labels) for each in (scored, rewards))
        for label in filter((totals.filters.learner or entry.labels).__contains__, entry.labels):
            values = own[label].dropna().to_numpy()
            row = entry.about | {"learner": label, "runs": len(values)}
            row |= estimates.mean("score", values, confidence)
            row |= {"reward": paid[label].mean(), "undefined": len(runs) - len(values)}
            rows.append(row)
            if baseline in entry.labels and label != baseline:
                differences = (own[label] - own[baseline]).dropna().to_numpy()
                row |= {"baseline": baseline} | estimates.contrast(differences, confidence)
                family.append(([row], differences))
    _correct(family, confidence, UNBOUNDED)
    words = "score" + totals.filters._replace(learner=()).words(WHOLE_RUN)
    return _as_table(rows, trials, "score", words, confidence, {})
