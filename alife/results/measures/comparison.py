"""Compare a batch's variants with each other, or the learners within each variant.

Learners are compared by their share of the body cells, or by their score in a trial.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from alife.errors import InputError, suggest
from alife.results.measures import named, warning_signs
from alife.results.measures.differences import Difference, difference_of, judged
from alife.results.measures.measurement import SECOND_HALF, WHOLE_RUN, Measurement, finished_entries
from alife.results.measures.method_words import method_sentences
from alife.results.reading.grids import factors_of, why_not_a_grid
from alife.results.reading.totals import Totals, by_run, for_each_variant
from alife.results.reading.variants import StoredVariant, all_labels, find_variant, titles
from alife.results.statistics import estimates, sums, verdicts
from alife.results.statistics.estimates import FRACTION
from alife.results.statistics.sums import Sample, Shape
from alife.results.statistics.verdicts import BASELINE
from alife.scenario.design.sample import is_sampled

Row = dict[str, Any]

# Reward is also given for these spans of age, each from its first step to just before its second.
AGE_SPANS = {
    "reward_age_0_9": (0, 10),
    "reward_age_10_39": (10, 40),
    "reward_age_40_up": (40, np.inf),
}
# For each mean that some runs may lack, the column that counts those that have it.
RUNS_OF = {"extinct": "runs_lived"} | {span: span.replace("reward", "runs") for span in AGE_SPANS}
_NO_PAIRS = estimates.record(np.empty(0), 0.95)
_NO_CONTRAST = _NO_PAIRS | verdicts.unjudged(BASELINE)


def as_table(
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
    n_tested = int(table["p_value"].count()) if "p_value" in table else 0
    table.attrs.setdefault("n_comparisons", n_tested)
    table.attrs["methods"] = method_sentences(table)
    return table


def compare_variants(
    measured: Measurement, baseline: str | None, confidence: float
) -> pd.DataFrame:
    """Compare a measure between variants, in a table with a row for each.

    A row has the variant's mean, and its difference from the variant named `baseline`, which by
    default is the first. Runs are paired by seed, if they share their seeds.
    """
    entries = finished_entries(measured.totals)
    reference = entries[0] if baseline is None else find_variant(entries, str(baseline))
    others = [entry for entry in entries if entry is not reference]
    weights = np.array([1, -1])
    family = [difference_of(measured, [each, reference], weights, confidence) for each in others]
    family = [_allowing_for_skew(each, measured.shape) for each in family]
    contrasts = {
        entry.key: _record(difference, confidence) | found
        for entry, difference, found in zip(others, family, judged(family, confidence), strict=True)
    }
    title, rows = titles(each.key for each in entries)[reference.key], []
    for entry in entries:
        runs, values = measured.of(entry), measured.values(entry)
        row = measured.estimate(entry, confidence)
        row |= estimates.interquartile_mean(values, confidence)
        if row.get("censored") and not np.isnan(row["mean_high"]):
            row["mean_high"] = np.inf
        if 4 * row.get("censored", 0) > len(values):  # so that the middle half is censored too
            row |= estimates.columns("iqm", np.nan)
        row |= {"trend": measured.trend(entry), "undefined": len(runs) - len(values)}
        row |= {"died_out": int(runs["run"].isin(measured.dead_runs).sum()), "baseline": title}
        own = _NO_PAIRS | {"paired": True, "pairs": len(values)} | _NO_CONTRAST
        rows.append(row | contrasts.get(entry.key, own))
    about = about_variants(measured, entries)
    about["is_a_grid"] = len(factors_of(entries)) > 1 and not why_not_a_grid(entries)
    return as_table(rows, measured.totals, measured.name, measured.words, confidence, about)


def about_variants(measured: Measurement, entries: Sequence[StoredVariant]) -> Row:
    """Return the facts about a measure's runs that the notes under a table of variants report."""
    title_of, runs = titles(each.key for each in entries), measured.runs
    return _about_deaths(measured.totals, entries, measured.dead_runs, measured.shape) | {
        "by_level": measured.name == "share" and _by_level(entries),
        "undefined": runs["why"].value_counts().to_dict(),
        "n_runs": len(runs),
        "n_censored": int(runs["censored"].eq(True).sum()) if measured.is_time else 0,
        "trends": {title_of[e.key]: trend for e in entries if (trend := measured.trend(e))},
        "is_about_dying": measured.name in ("extinct", "time_to_extinction"),
    }


def _about_deaths(
    totals: Totals, entries: Sequence[StoredVariant], dead_runs: set[str], shape: Shape
) -> Row:
    """Return the facts about a batch's dead worlds, and how its intervals allow for them."""
    return {
        "n_died_out": len(dead_runs),
        "can_die": not all(entry.is_trial for entry in entries),
        "fewest_finished": min(len(totals.reader.finished_runs(entry)) for entry in entries),
        "allows_for_deaths": bool(shape.living_and_dead),
        "has_two_values": bool(shape.two_values),
    }


def _allowing_for_skew(difference: Difference, shape: Shape) -> Difference:
    estimate, by_seed, _ = difference
    if by_seed is None:
        return difference
    return difference._replace(estimate=sums.allowing_for_skew(estimate, by_seed, shape))


def _record(difference: Difference, confidence: float) -> Row:
    by_seed = difference.by_seed
    return _NO_PAIRS if by_seed is None else estimates.record(by_seed, confidence)


def _by_level(entries: Sequence[StoredVariant]) -> bool:
    """Tell whether any variant hands out its learners by level."""
    return any(len(entry.learners) > 1 and not entry.is_contest for entry in entries)


def _measured_shares(totals: Totals) -> pd.DataFrame:
    shares = named.shares(totals).reindex(columns=all_labels(totals.entries), fill_value=0)
    return shares[totals.in_window(shares.index, second_half=True)]


def mean_shares(totals: Totals) -> pd.DataFrame:
    """Return each learner's mean share of body cells, as a table of finished runs by learner."""
    means = by_run(_measured_shares(totals)).mean()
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
    dead_runs = warning_signs.died_out(totals.among(entries)) & {*shares.index}
    is_dead = np.repeat(shares.index.isin(dead_runs), shares.shape[1])
    shape = sums.shape_of(Sample(shares.to_numpy(float).ravel(), is_dead), FRACTION)
    if shape.living_and_dead:  # whatever the shares were before a world died, they end at 0
        shape = shape._replace(living_and_dead=(shape.living_and_dead[0], 0))
    drifts = warning_signs.drifts(_measured_shares(totals.among(entries)))
    rows, pairs = [], dict[object, tuple[list[Row], sums.Estimate]]()
    shares_of = for_each_variant(entries, shares, shares.index)
    fates_of = for_each_variant(entries, fates, fates["run"])
    for entry, own, own_fates in zip(entries, shares_of, fates_of, strict=True):
        samples = {k: Sample(own[k].to_numpy(), own.index.isin(dead_runs)) for k in entry.labels}
        for label, ours in samples.items():
            row: Row = entry.about | {"learner": label, "runs": len(own)}
            row |= sums.as_columns("share", sums.mean_of(ours, shape), confidence)
            row |= estimates.interquartile_mean(ours.values, confidence)
            changes = drifts[label].reindex(own.index).to_numpy()
            row["trend"] = warning_signs.trend_of(changes, row["share"])
            row |= _fate_of(own_fates[own_fates["learner"] == label], confidence)
            rivals = [each for each in samples if each != label and baseline in (None, each)]
            rows += [] if rivals else [row | {"rival": None} | _NO_CONTRAST]
            for rival in rivals:
                record = estimates.record(ours.values - samples[rival].values, confidence)
                rows.append(row | {"rival": rival} | record)
                lead = sums.difference_in_runs(ours, samples[rival], shape)
                pair = entry.key, frozenset((label, rival))
                pairs.setdefault(pair, ([], lead))[0].append(rows[-1])
    judgements = verdicts.judge([lead for _, lead in pairs.values()], confidence)
    for (both, _), found in zip(pairs.values(), judgements, strict=True):
        for row, columns in zip(both, (found, verdicts.mirrored(found)), strict=False):
            row |= columns
    words = "share of body cells" + totals.filters.words(SECOND_HALF)
    about: Row = {"n_runs": n_runs, "n_empty": n_empty, "n_outside": n_finished - n_runs}
    about["n_comparisons"] = sum(not np.isnan(each["p_value"]) for each in judgements)
    about["trends"] = {row["learner"]: row["trend"] for row in rows if row["trend"]}
    if len(entries) > 1:
        title_of = titles(each.key for each in entries)
        moving = ((r, title_of[str(r["scenario"]), str(r["variant"])]) for r in rows if r["trend"])
        about["trends"] = {f"{row['learner']} in {title}": row["trend"] for row, title in moving}
    about |= {"by_level": _by_level(entries)} | _about_deaths(totals, entries, dead_runs, shape)
    return as_table(rows, totals, "share", words, confidence, about)


def _fate_of(fates: pd.DataFrame, confidence: float) -> Row:
    """Summarise one learner's runs: how often it died out, and its reward at each span of age."""
    return {
        **estimates.proportion("extinct", fates["extinct"].dropna().to_numpy(), confidence),
        **{span: fates[span].mean() for span in AGE_SPANS},
        **{count: int(fates[name].count()) for name, count in RUNS_OF.items()},
    }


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
                both = own[[label, baseline]].dropna().to_numpy().T
                row |= {"baseline": baseline} | estimates.record(both[0] - both[1], confidence)
                ours, theirs = map(sums.without_deaths, both)
                family.append((row, sums.difference_in_runs(ours, theirs, Shape())))
    judgements = verdicts.judge([lead for _, lead in family], confidence)
    for (row, _), found in zip(family, judgements, strict=True):
        row |= found
    words = "score" + totals.filters._replace(learner=()).words(WHOLE_RUN)
    return as_table(rows, trials, "score", words, confidence, {})
