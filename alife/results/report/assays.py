"""An assay's table in words, for the terminal."""

from typing import Any

import pandas as pd

from alife.results.report.sheets import Sheet
from alife.results.statistics.estimates import TOO_FEW, fewest_runs


def assay_in_words(table: pd.DataFrame, confidence: float) -> str:
    rows = [
        [
            row["specimen"],
            _share(row),
            ""
            if pd.isna(row["cost"]) or row["corrected_verdict"] == "baseline"
            else f"{row['cost']:.0%}",
            row["corrected_verdict"],
            row["change"].replace("\n", "; "),
        ]
        for row in table.to_dict("records")
    ]
    title = (
        f"Share of the specimens' cells in the second half, with a {confidence * 100:g}% interval"
    )
    notes = ["Verdicts are against the first specimen, and are corrected for their number."]
    if n_empty := table.drop_duplicates("variant")["runs_empty"].sum():
        notes.append(
            f"Runs left out because all the specimens had died: {n_empty:,}. Release more with "
            "--n, or where they can live with --band."
        )
    if (table["corrected_verdict"] == TOO_FEW).any():
        notes.append(f"A verdict takes {fewest_runs(confidence)} runs. Raise --replicates.")
    sheet = Sheet(title, ["specimen", "share", "cost", "verdict", "change"], rows)
    return "\n\n".join([str(sheet), *notes])


def _share(row: Any) -> str:
    if pd.isna(row["share"]):
        return ""
    interval = f" [{row['share_low']:.2f}, {row['share_high']:.2f}]"
    return f"{row['share']:.2f}" + interval * bool(pd.notna(row["share_low"]))
