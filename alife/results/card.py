"""The report card: each learner's score in each trial."""

from collections.abc import Iterator

import pandas as pd

from alife.errors import InputError
from alife.results import scores, statistics
from alife.results.catalogue import Entry, all_labels
from alife.results.comparison import Row, as_table, check_baseline, correct
from alife.results.intervals import UNBOUNDED
from alife.results.question import WHOLE_RUN, finished_entries, finished_runs
from alife.results.totals import Totals


def report_card(totals: Totals, baseline: str | None, confidence: float) -> pd.DataFrame:
    """With a `baseline`, each learner is also set against that one, run by run."""
    entries = [entry for entry in finished_entries(totals) if entry.is_trial]
    if not entries:
        raise InputError(f"{totals.reader.folder} has no finished trial. Run it to its end.")
    check_baseline(baseline, all_labels(entries))
    trials = totals.among(entries)
    rewards = scores.mean_rewards(trials)
    scored = scores.scaled(rewards, rewards)
    rows, family = [], []
    for entry in entries:
        runs = finished_runs(totals.reader, entry)
        own, paid = (each.reindex(runs, columns=entry.labels) for each in (scored, rewards))
        for row in _rows(totals, entry, own, paid, confidence):
            rows.append(row)
            if baseline in entry.labels and row["learner"] != baseline:
                differences = (own[row["learner"]] - own[baseline]).dropna().to_numpy()
                row |= {"baseline": baseline} | statistics.contrast(differences, confidence)
                family.append(([row], differences))
    correct(family, confidence, UNBOUNDED)
    words = "score" + totals.selection._replace(learner=()).words(WHOLE_RUN)
    return as_table(rows, trials, measure="score", confidence=confidence, words=words)


def _rows(
    totals: Totals, entry: Entry, scored: pd.DataFrame, paid: pd.DataFrame, confidence: float
) -> Iterator[Row]:
    for label in entry.labels:
        if label in (totals.selection.learner or entry.labels):
            values = scored[label].dropna().to_numpy()
            yield {
                **entry.about,
                "learner": label,
                "runs": len(values),
                **statistics.mean("score", values, confidence),
                "reward": paid[label].mean(),
                "undefined": len(scored) - len(values),
            }
