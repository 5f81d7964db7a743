"""Measure an assay, which releases saved organisms (specimens) to compete in one world.

A specimen is judged by its share of the body cells of all the specimens.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from alife.results.reading.reader import Reader
from alife.results.reading.variants import StoredVariant
from alife.results.statistics import estimates
from alife.results.statistics.estimates import FRACTION
from alife.results.statistics.sums import Shape, difference_in_runs, without_deaths
from alife.results.statistics.verdicts import BASELINE, judge

Keys = dict[str, Any]  # a specimen's keys, as the scenario stores them


def released(entry: StoredVariant) -> dict[str, Keys]:
    """Return the saved organisms (specimens) that a variant places to compete in an assay.

    Each is keyed by its learner's label, under which the logs count it. With fewer than two there
    is no contest, and the dict is empty.
    """
    places = (event["place"] for event in _releases(entry))
    found = {each["learner"]["label"]: each["specimen"] for each in places}
    return found if len(found) > 1 else {}


def _releases(entry: StoredVariant) -> Iterator[Keys]:
    """Yield a variant's events that place labelled specimens.

    If `alife assay` added any events, the scenario's other events are ignored.
    """
    events = entry.resolved["events"]
    for event in [e for e in events if re.fullmatch(r"assay \d+", e["name"] or "")] or events:
        learner = place["learner"] if (place := event["place"]) and place["specimen"] else None
        if isinstance(learner, dict) and learner["label"]:
            yield event


def with_rows(reader: Reader, entry: StoredVariant) -> dict[str, Keys]:
    """Return the specimens of a variant that get a row in an assay's table, by label."""
    return dict(list(released(entry).items())[len(reader.entries) > 1 :])


def assay_table(
    reader: Reader, entries: Sequence[StoredVariant], confidence: float
) -> pd.DataFrame:
    """Return the result of an assay, with a row for each saved organism (specimen) that competed.

    A row has the specimen's share of the body cells, its `cost`, which is how much worse it did
    than the first specimen, and a verdict on that difference. Where there are several variants, as
    when each knocks out one rule of a genome, that first specimen has no rows of its own.
    """
    rows, family = [], []
    for entry in entries:
        specimens, unequal = released(entry), crowded_out(reader, [entry])
        runs = [run for run in reader.finished_runs(entry) if run not in unequal]
        shares, first = _shares(reader, entry, runs, list(specimens)), next(iter(specimens))
        for label, specimen in with_rows(reader, entry).items():
            row = {
                "variant": entry.variant,
                "specimen": label if len(reader.entries) == 1 else specimen["name"],
                "change": _change(specimens[first], specimen),
                "runs": len(shares),
                "runs_empty": len(runs) - len(shares),
                "runs_crowded": len(unequal),
                **estimates.mean("share", shares[label].to_numpy(), confidence, FRACTION),
                "cost": _cost(shares[label].mean(), shares[first].mean()),
                "verdict": BASELINE,
                "body": specimen["body"],
            }
            rows.append(row)
            if label != first:
                pair = [without_deaths(shares[each].to_numpy()) for each in (label, first)]
                family.append((row, difference_in_runs(pair[0], pair[1], Shape(FRACTION))))
    for (row, _), found in zip(
        family, judge([each for _, each in family], confidence), strict=True
    ):
        row["verdict"] = found["corrected_verdict"]
    return pd.DataFrame(rows).rename(columns={"verdict": "corrected_verdict"})


def crowded_out(reader: Reader, entries: Sequence[StoredVariant]) -> set[str]:
    """Return the names of an assay's finished runs that lacked room to place all its organisms.

    Such a run is unfair, since it favours the specimens that were placed first.
    """
    runs = [run for entry in entries for run in reader.finished_runs(entry)]
    events = reader.read("events", ["action", "detail"], runs)
    is_short = events["detail"].astype(str).str.startswith("found") & (events["action"] == "place")
    names = {event["name"] or "" for entry in entries for event in _releases(entry)}
    is_short &= events["name"].astype(object).fillna("").isin(names)
    return set(events.loc[is_short, "run"])


def _shares(
    reader: Reader, entry: StoredVariant, runs: list[str], labels: list[str]
) -> pd.DataFrame:
    """Return each specimen's share of the body cells in the second half of each run of an assay.

    Specimens are the saved organisms that compete, and `labels` names them. A run in which they had
    all died by then is left out.
    """
    middle = (entry.resolved["start"]["step"] + entry.resolved["steps"]) / 2
    rows = reader.read("learners", ["body_cells"], runs).astype({"run": str, "learner": str})
    cells = rows[rows["step"] > middle].groupby(["run", "learner"])["body_cells"].sum().unstack()
    cells = cells.reindex(columns=labels).fillna(0)
    return cells.div(cells.sum(axis=1), axis=0).dropna()


def _cost(share: float, first_share: float) -> float:
    """Return how much worse one specimen of an assay did than the first, from their shares.

    The shares are of body cells. The result is 0 if the two did equally well, and 1 if this
    specimen died out while the first did not.
    """
    total = share + first_share
    return (first_share - share) / total if total else float("nan")


def _change(first: Keys, other: Keys) -> str:
    """Describe how one saved organism of an assay differs from the first, a line to a change.

    The genome's rules, the level, mind level, body rule and learner are compared. The text is empty
    if there are more than three changes.
    """
    old, new = ((each.get("genome") or "").splitlines() for each in (first, other))
    lost, gained = list(old), []
    for rule in new:
        if rule in lost:
            lost.remove(rule)
        else:
            gained.append(rule)
    changes = [f"- {rule}" for rule in lost] + [f"+ {rule}" for rule in gained]
    for key in ("level", "mind_level", "body_rule", "learner"):
        if first.get(key) != other.get(key):
            changes.append(f"{key} {other.get(key)}")
    return "\n".join(changes) if len(changes) <= 3 else ""
