"""Write the sentences that say what a comparison could not judge, and how to read its tables."""

import pandas as pd

from alife.results.measures.method_words import survival_note
from alife.results.reading.names import counted, listing
from alife.results.statistics.estimates import fewest_runs
from alife.results.statistics.verdicts import POWER, TOO_FEW


def caveats(table: pd.DataFrame) -> list[str]:
    """Return sentences on what a comparison of runs could not measure or judge, and why."""
    about, fewest = table.attrs, fewest_runs(table.attrs["confidence"])
    of_all = f"of {counted(about['n_runs'], 'run')}"
    gaps = [
        f"{about['measure']} is undefined in {n:,} {of_all}, because {why}."
        for why, n in about.get("undefined", {}).items()
    ]
    if about.get("n_empty"):
        gaps.append(
            f"Nobody lived in those steps in {about['n_empty']:,} {of_all}. There every share is "
            "0, which is a tie."
        )
    if n_outside := about.get("n_outside"):
        gaps.append(f"Runs left out because no step of theirs is in the window: {n_outside:,}.")
    if n_censored := about.get("n_censored"):
        gaps.append(
            f"In {n_censored:,} {of_all} it never came. They are censored: each counts for the "
            "steps that it was watched, so those means are lower bounds."
        )
    if trends := about["trends"]:
        moving = listing(f"{name} ({trend})" for name, trend in trends.items())
        gaps.append(f"Not yet settled in the steps measured: {moving}. Try more `steps`.")
    if about["fewest_finished"] < fewest or (table["corrected_verdict"] == TOO_FEW).any():
        which = "finished runs" + " with a value" * bool(about.get("undefined"))
        gaps.append(
            f"Too few runs: an interval or a verdict takes {fewest} {which} of a variant. Raise "
            "`replicates` and run it again."
        )
    return gaps


def notes_on_tests(table: pd.DataFrame) -> list[str]:
    """Return the notes that explain a comparison's corrected intervals and its `more runs`."""
    notes = []
    if (n := table.attrs["n_comparisons"]) > 1:
        notes.append(
            f"Verdicts are corrected for the {n:,} comparisons, by Holm's method. They rest on the "
            "corrected intervals, which are wider than the others."
        )
    if "more_runs" in table and table["more_runs"].notna().any():
        notes.append(
            "`more runs` is how many more runs of each variant would establish a difference of "
            f"this size {POWER:.0%} of the time. The true difference may be smaller, or none."
        )
    return notes


def notes(table: pd.DataFrame) -> list[str]:
    """Return the notes to print under a comparison of runs, on how to read its tables."""
    about, told = table.attrs, []
    if table.filter(regex="_low$").notna().any(axis=None):
        told.append(f"Brackets hold {about['confidence'] * 100:g}% intervals over runs.")
    told += notes_on_tests(table)
    if "paired" in table and not table["paired"].all():
        told.append("Variants that share too few seeds are compared without pairing their runs.")
    if about["allows_for_deaths"]:
        told.append(
            f"Life died out in {about['n_died_out']:,} of {counted(about['n_runs'], 'run')}. So "
            "the intervals of every variant allow for deaths that its own runs did not show."
        )
    told += filter(None, [survival_note(table)])
    if about["n_left_out"]:
        told.append(f"Variants left out, which lack what was chosen: {about['n_left_out']:,}.")
    if "rival" in table:
        told.append(
            "Reward by age counts only survivors, so it can rise without learning. Judge it "
            "beside a frozen copy: {name: NAME, label: frozen, learning: false}."
        )
    if about["by_level"]:
        told.append("Under `ladder` the level picks the learner, so this compares levels too.")
    if about.get("is_a_grid"):
        told.append("This is a grid of several keys. To test each key as a whole, add --effects.")
    return told
