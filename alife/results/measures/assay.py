"""What came of an assay: each specimen's share of the cells of all that were released."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from alife.results.reading.reader import Reader
from alife.results.reading.variants import Entry
from alife.results.statistics import estimates
from alife.results.statistics.estimates import BASELINE, FRACTION

Keys = dict[str, Any]  # of a specimen


def released(entry: Entry) -> dict[str, Keys]:
    """By label, the specimens that its events release under labels of their own, if several."""
    places = (event["place"] for event in _releases(entry))
    found = {each["learner"]["label"]: each["specimen"] for each in places}
    return found if len(found) > 1 else {}


def _releases(entry: Entry) -> Iterator[Keys]:
    """Yield the events that release specimens. Those of `alife assay` rule out the world's own."""
    events = entry.resolved["events"]
    for event in [e for e in events if re.fullmatch(r"assay \d+", e["name"] or "")] or events:
        learner = place["learner"] if (place := event["place"]) and place["specimen"] else None
        if isinstance(learner, dict) and learner["label"]:
            yield event


def assay_table(reader: Reader, entries: Sequence[Entry], confidence: float) -> pd.DataFrame:
    """A row for each specimen, which is judged against the first.

    Where there are several variants, as with knock-outs, the first has no rows of its own.
    """
    rows, family = [], []
    for entry in entries:
        specimens, unequal = released(entry), crowded_out(reader, [entry])
        runs = [run for run in reader.finished_runs(entry) if run not in unequal]
        shares, first = _shares(reader, entry, runs, list(specimens)), next(iter(specimens))
        for label, specimen in list(specimens.items())[len(reader.entries) > 1 :]:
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
                family.append((row, (shares[label] - shares[first]).to_numpy()))
    verdicts = estimates.corrected_verdicts([each for _, each in family], confidence, FRACTION)
    for (row, _), verdict in zip(family, verdicts, strict=True):
        row["verdict"] = verdict
    return pd.DataFrame(rows).rename(columns={"verdict": "corrected_verdict"})


def crowded_out(reader: Reader, entries: Sequence[Entry]) -> set[str]:
    """The runs in which a release found too little room. That favours those released first."""
    runs = [run for entry in entries for run in reader.finished_runs(entry)]
    events = reader.read("events", ["action", "detail"], runs)
    is_short = events["detail"].astype(str).str.startswith("found") & (events["action"] == "place")
    names = {event["name"] or "" for entry in entries for event in _releases(entry)}
    is_short &= events["name"].astype(object).fillna("").isin(names)
    return set(events.loc[is_short, "run"])


def _shares(reader: Reader, entry: Entry, runs: list[str], labels: list[str]) -> pd.DataFrame:
    """By run and label, over the second half. A run in which all had died by then is left out."""
    middle = (entry.resolved["start"]["step"] + entry.resolved["steps"]) / 2
    rows = reader.read("learners", ["body_cells"], runs).astype({"run": str, "learner": str})
    cells = rows[rows["step"] > middle].groupby(["run", "learner"])["body_cells"].sum().unstack()
    cells = cells.reindex(columns=labels).fillna(0)
    return cells.div(cells.sum(axis=1), axis=0).dropna()


def _cost(share: float, first_share: float) -> float:
    """0 if it does as well as the first, and 1 if it dies out beside it."""
    total = share + first_share
    return (first_share - share) / total if total else float("nan")


def _change(first: Keys, other: Keys) -> str:
    """In a few words, if it is a variant of the first."""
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
