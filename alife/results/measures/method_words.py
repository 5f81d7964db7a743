"""Say how a comparison's intervals and verdicts were made, for the methods of a paper."""

import pandas as pd

from alife.results.reading.names import counted
from alife.results.statistics.estimates import fewest_runs, proportion_interval

_MEANS = "Student's intervals, lengthened on the side to which the runs were skewed"
_EXACT = "Clopper and Pearson's exact intervals, since every run gave one of two values"


def method_sentences(table: pd.DataFrame) -> list[str]:
    """Return sentences on the statistics behind a table from `alife.compare` or `alife.effects`."""
    about, told = table.attrs, ["The run was the unit of analysis."]
    level, has_two_values = f"{about['confidence'] * 100:g}%", about.get("has_two_values")
    ends = table.filter(regex="^(mean|share|score|difference)_low$")
    if ends.isna().all(axis=None):
        return [*told, "There were too few runs with a value to give intervals."]
    if "term" in table:
        told.append(
            "Each main effect and each interaction of two keys was averaged over the other keys."
        )
    else:
        told.append(f"The {level} intervals of means were {_EXACT if has_two_values else _MEANS}.")
    tested = table[table["p_value"].notna()] if "p_value" in table else table[:0]
    is_paired = tested["paired"] if "paired" in tested else pd.Series(True, tested.index)
    if is_paired.any():
        is_binary = has_two_values and "term" not in table
        how = "Bonett and Price's" if is_binary else "paired t"
        told.append(f"Differences were taken within seeds, with {how} intervals at {level}.")
        if not has_two_values and "term" not in table:
            told.append("The end of each that was further from 0 was lengthened for any skew.")
    if not is_paired.all():
        how = "intervals joined from the exact ones" if has_two_values else "Welch's t intervals"
        told.append(f"Variants that shared too few seeds were compared by {how} at {level}.")
    if about.get("allows_for_deaths"):
        told.append(
            f"Since {counted(about['n_died_out'], 'world')} died out, every interval was joined "
            "with an exact one for the chance of dying (Zou and Donner's MOVER)."
        )
    elif note := survival_note(table):
        told.append(note)
    if about.get("n_censored"):
        told.append(
            "Times that never came were censored at the run's end, so their means are lower bounds "
            "and differences hold only for the steps that were watched."
        )
    if (n := about["n_comparisons"]) > 1:
        told.append(f"Verdicts were corrected for {n:,} comparisons by Holm's method.")
    return told


def survival_note(table: pd.DataFrame) -> str:
    """Return a sentence on the chance of dying if no world in a comparison died, or else ""."""
    about = table.attrs
    if not about.get("can_die") or about["n_died_out"] or about.get("is_about_dying"):
        return ""
    if (n := about["fewest_finished"]) < fewest_runs(about["confidence"]):
        return ""
    most = float(proportion_interval(0, n, 1 - about["confidence"])[1])
    return (
        f"No world died out, so the intervals are for worlds that survive. But {n:,} runs cannot "
        f"rule out that as many as {100 * most:.2g}% of such worlds die out."
    )
