"""Put the answer of a search into sentences."""

from collections.abc import Sequence
from math import isnan
from typing import Any

from alife.results.reading.names import counted
from alife.scenario.design.search import Search
from alife.scenario.design.sweep import column_of
from alife.searches.methods.protocol import Finding
from alife.searches.methods.space import listed, with_interval


def sentences(
    search: Search, words: str, finding: Finding, trail: Sequence[dict[str, Any]], n_variants: int
) -> list[str]:
    """Return the answer in a sentence, and then one on each thing that limits it.

    `words` says what was measured, and `trail` has a row for each setting that was tried.
    """
    told = [(_of_tuning if search.learners else _answer)(search, words, finding), *finding.notes]
    trail = [row for row in trail if not row["is_shared"]]
    if n_variants > 1:
        told.append(f"Each value is a mean over the {n_variants} variants of the sweep.")
    if invalid := [row["invalid"] for row in trail if row["invalid"]]:
        told.append(
            f"{len(invalid):,} of the {len(trail):,} settings were invalid, such as: {invalid[0]}"
        )
    if n := sum(row["undefined"] for row in trail if not row["invalid"]):
        told.append(f"{counted(n, 'run')} failed or had no value, as when nobody lived.")
    return told


def _answer(search: Search, words: str, finding: Finding) -> str:
    rows, keys = finding.rows, [column_of(key) for key in search.ranges]
    if search.kind == "threshold":
        key, crosses = keys[0], f"the mean of {words} crosses {search.at:g}"
        if isnan(rows[key].value):
            return f"The search found no value of {key} at which {crosses}."
        return f"On fresh seeds, {crosses} where {key} is {with_interval(rows[key])}."
    most = "highest" if search.kind == "maximise" else "lowest"
    if finding.kept:
        return (
            f"The {most} mean of {words} that the search could confirm is at the scenario's own "
            f"values. On fresh seeds it is {with_interval(rows['best'])} there."
        )
    if any(isnan(rows[key].value) for key in keys):
        return "The search found no setting that gives a value."
    setting = listed([f"{key} = {rows[key].value:g}" for key in keys])
    if search.targets:
        error = with_interval(rows["error"])
        return f"The closest match is at {setting}. On fresh seeds its error is {error}."
    return (
        f"The search found the {most} mean of {words} at {setting}. On fresh seeds it is "
        f"{with_interval(rows['best'])} there, and the gain over the scenario's own values is "
        f"{with_interval(rows['gain'])}."
    )


def _of_tuning(search: Search, words: str, finding: Finding) -> str:
    rows, (first, *others) = finding.rows, search.learners
    if not others:
        best, gain = (with_interval(rows[f"{first}.{name}"]) for name in ("best", "gain"))
        if finding.kept:
            return f"On fresh seeds {first} has {words} {best} at its own values."
        return f"On fresh seeds the tuned {first} has {words} {best}, which is a gain of {gain}."
    told = []
    for other in others:
        gap = rows["difference" if len(others) == 1 else f"{other}.difference"]
        verdict = "better than" if gap.low > 0 else "not shown to differ from"
        verdict = "worse than" if gap.high < 0 else verdict
        told.append(f"{other} is {verdict} {first}: the difference is {with_interval(gap)}")
    return f"By {words} on fresh seeds, once each is tuned, {'; '.join(told)}."
