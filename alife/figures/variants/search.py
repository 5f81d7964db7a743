"""Draw how a search found its answer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import BoundaryNorm, LinearSegmentedColormap
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from alife.figures.drawing import canvas
from alife.figures.drawing.canvas import Plot
from alife.results.answer import StoredAnswer, read_answer
from alife.results.reading.names import shortened
from alife.results.reading.variants import StoredVariant
from alife.results.request import Request
from alife.world.pictures import palette

MAX_KEYS = 24  # that get a panel
MAX_NAMED_TARGETS = 12
N_GROUPS = 6
GAP = 0.1  # inches around each panel and its labels

_ROUNDS = LinearSegmentedColormap.from_list("rounds", palette.FIELD[3:])


def search(request: Request, entries: Sequence[StoredVariant]) -> Plot:
    """Draw a panel for each searched key, with every setting that was tried and the answer."""
    answer = read_answer(request.reader.layout, request.reader.manifest)
    trail, keys = pd.DataFrame(answer.trail).astype({"mean": float}), [*answer.axes][:MAX_KEYS]
    notes = [f"{answer.n_runs:,} runs", canvas.truncation_note(len(keys), len(answer.axes), "key")]
    title = f"How the search found its answer{canvas.in_brackets(notes)}"
    has_crossing = answer.at is not None and answer.rows[keys[0]][0] is not None
    n_panels = max(len(keys), 1) + bool(answer.targets) + has_crossing
    figure, panels = canvas.panels(title, [""] * n_panels, share=False, aspect=0.7)
    if isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
        engine.set(w_pad=GAP, h_pad=GAP)
    # Only the searching rounds are drawn in these colours.
    n_rounds = int(max(trail.loc[trail["stage"] == "search", "round"], default=1))
    steps = BoundaryNorm(np.arange(n_rounds + 1) + 0.5, _ROUNDS.N)
    colours = ScalarMappable(steps, _ROUNDS)
    for axes, key in zip(panels, keys, strict=False):
        _draw_key(axes, answer, trail, key, colours)
    if not keys:
        canvas.explain_empty(panels[0], "these learners have no settings")
    if has_crossing:
        _draw_crossing(panels[-1], answer, trail, keys[0])
    if answer.targets:
        _draw_targets(panels[-1], answer.targets)
    bar = canvas.add_colour_bar(figure, colours, "round, before the fresh seeds", panels)
    bar.ax.yaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    bar.minorticks_off()
    handles: dict[str, Any] = {
        "a setting that was tried": Line2D([], [], marker="o", color=palette.FIELD[5], ls=""),
        "on fresh seeds": Line2D([], [], marker="D", color=palette.ACCENT, ls=""),
        "the answer": Line2D([], [], color=palette.ACCENT),
        "its 95% interval": Patch(color=palette.ACCENT, alpha=0.12),
    }
    if trail["is_own"].any():
        handles["the scenario's own values, on fresh seeds"] = Line2D(
            [], [], color=palette.TEXT, ls=":"
        )
    if answer.at is not None:
        handles["the value to cross"] = Line2D([], [], color=palette.TEXT, ls=":")
    if answer.targets:
        handles["the target"] = Line2D([], [], marker="|", color=palette.TEXT, ms=12, ls="")
    if trail["mean"].isna().any():
        handles["invalid, or no value"] = Line2D(
            [], [], marker="x", color=palette.FAINT_TEXT, ls=""
        )
    canvas.add_legend(figure, handles, "")
    figure.add_numbers(trail)
    return figure


def _draw_key(
    axes: Axes, answer: StoredAnswer, trail: pd.DataFrame, key: str, colours: ScalarMappable
) -> None:
    span = answer.axes[key]
    rows = trail if span["learner"] is None else trail[trail["learner"] == span["learner"]]
    if span["learner"]:  # a rival may have been measured again, in other company
        rows = rows[
            (rows["stage"] == "search") | ~rows.duplicated(["stage", "is_own"], keep="last")
        ]
    own, rows = rows[rows["is_own"]].dropna(subset="mean"), rows[~rows["is_own"]]
    tried, fresh = (rows[rows["stage"] == stage] for stage in ("search", "confirm"))
    sizes = np.clip(10 * np.sqrt(tried["runs"]), 0, 60)
    axes.scatter(tried[key], tried["mean"], sizes, colours.to_rgba(tried["round"].to_numpy()))
    axes.plot(
        fresh[key], fresh["mean"], "D", color=palette.ACCENT, markersize=6 if len(fresh) < 4 else 3
    )
    lacking = rows.loc[rows["mean"].isna(), key]
    at_the_foot = {"transform": axes.get_xaxis_transform(), "color": palette.FAINT_TEXT}
    axes.plot(lacking, np.full(len(lacking), 0.02), "x", **at_the_foot)  # type: ignore[arg-type]
    level = np.average(own["mean"], weights=own["runs"]) if len(own) else answer.at
    _draw_answer(axes, answer, key, None if level is None else float(level))


def _draw_crossing(axes: Axes, answer: StoredAnswer, trail: pd.DataFrame, key: str) -> None:
    """Draw a close view of a threshold, with the fresh runs pooled into a few groups along its key.

    One run often gives only 0 or 1, so that the slope shows only in the groups' means.
    """
    fresh = trail[trail["stage"] == "confirm"].dropna(subset="mean")
    runs = fresh.loc[fresh.index.repeat(fresh["runs"] - fresh["undefined"]), [key, "mean"]]
    group = np.ceil(runs[key].rank(pct=True) * N_GROUPS)
    means = runs.groupby(group).mean()
    axes.plot(means[key], means["mean"], "D", color=palette.ACCENT, markersize=6)
    axes.set_title(f"The {len(runs):,} fresh runs, pooled into {len(means)} groups")
    _draw_answer(axes, answer, key, answer.at)


def _draw_answer(axes: Axes, answer: StoredAnswer, key: str, level: float | None) -> None:
    """Mark a key's answer and its interval on a panel, and draw a dotted line at a `level`."""
    value, low, high = answer.rows[key]
    if level is not None:
        axes.axhline(level, color=palette.TEXT, linestyle=":", linewidth=1.2)
    span = answer.axes[key]  # which the scenario's own value can lie far outside
    if value is not None and span["low"] <= value <= span["high"]:
        axes.axvline(value, color=palette.ACCENT, linewidth=1.2)
    if low is not None and high is not None:
        low, high = max(low, span["low"]), min(high, span["high"])
        axes.axvspan(low, high, color=palette.ACCENT, alpha=0.12, linewidth=0, zorder=0)
    axes.set(xlabel=key, xscale="log" if span["log"] else "linear")
    axes.set_ylabel(canvas.wrapped(answer.words, 2.8))


def _draw_targets(axes: Axes, targets: list[dict[str, Any]]) -> None:
    """Draw each target's value beside what the chosen setting gave on fresh seeds."""
    rows = pd.DataFrame(targets).astype({"found": float})
    axes.plot(rows["value"], rows.index, "|", color=palette.TEXT, markersize=12)
    axes.plot(rows["found"], rows.index, "D", color=palette.ACCENT, markersize=5)
    if len(rows) <= MAX_NAMED_TARGETS:
        canvas.name_rows(axes, shortened(rows["words"], 28))
    else:
        axes.set(ylim=(len(rows), -1), ylabel="row of the target, from 0")
    axes.set_xlabel("each measure, in its own unit")
