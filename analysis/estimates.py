"""What the studies share: a mean over seeds with its interval, and figures of a common look."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from scipy import stats

FIGURES = Path("runs", "figures")
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#777777")  # safe for the colour-blind


def estimate(by_seed: pd.DataFrame) -> pd.DataFrame:
    """Return the mean of each column, with Student's 95% interval."""
    mean, margin = by_seed.mean(), by_seed.sem() * stats.t.ppf(0.975, by_seed.count() - 1)
    return pd.DataFrame({"mean": mean, "low": mean - margin, "high": mean + margin})


def show(title: str, table: pd.DataFrame, digits: int = 1) -> None:
    print(f"{title}\n{table.round(digits).to_string()}\n")


def error_bars(axes, x, table: pd.DataFrame, **style) -> None:
    """`table` has a value, and then its interval's two ends."""
    value, low, high = table.to_numpy(float).T
    axes.errorbar(x, value, np.abs([value - low, high - value]), marker="o", markersize=4, **style)


def panels(n_rows: int, n_columns: int, **sharing) -> tuple[Figure, np.ndarray]:
    figure = Figure((9, 1 + 2.3 * n_rows), layout="constrained")
    grid = figure.subplots(n_rows, n_columns, squeeze=False, **sharing).ravel()
    for axes in grid:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, grid


def save(figure: Figure, name: str) -> None:
    """Save a study's figure in runs/figures, from where `make studies` takes it to its page."""
    path = FIGURES / name
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=110)
    print(f"The figure is {path}.")
