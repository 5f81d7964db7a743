"""Does it pay to inherit what the parent learned, in a steady world and in a reversing one?

python -m analysis.inheritance.lamarck
"""

from pathlib import Path

import numpy as np
import pandas as pd

import alife
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show
from analysis.learners.schools import judged

RIVALS = {"darwin": 0, "half": 0.5, "lamarck": 1}


def main(overrides: dict[str, object] | None = None) -> None:
    scenario = alife.load_scenario(Path(__file__).with_suffix(".yaml"), overrides)
    results = alife.load(alife.run(scenario))
    runs = {label: results.measure("share", learner=label) for label in RIVALS}
    shares = pd.DataFrame({k: v.set_index(["variant", "seed"])["value"] for k, v in runs.items()})
    print(f"Runs with nobody alive in the second half: {(shares.sum(axis=1) == 0).sum()}.\n")
    worlds = list(results.runs["variant"].unique())
    by_world = shares.unstack("variant").reindex(columns=worlds, level="variant")
    show("Share of body cells in the second half", table := estimate(by_world), digits=2)
    pairs = [("lamarck", "darwin"), ("half", "darwin"), ("half", "lamarck")]
    print(judged({f"{a} less {b}": shares[a] - shares[b] for a, b in pairs}).to_string())

    figure, (axes,) = panels(1, 1)
    for index, (label, inherit) in enumerate(RIVALS.items()):
        x, name = np.arange(len(worlds)) + (index - 1) / 8, f"{inherit:g}"
        error_bars(axes, x, table.loc[label].clip(0, 1), label=name, color=COLOURS[index], ls="")
    axes.axhline(1 / len(RIVALS), color="#999999", linewidth=0.8, zorder=0)
    axes.set_xticks(range(len(worlds)), worlds)
    axes.set(xlabel="steps between reversals", ylabel="share of body cells")
    axes.legend(frameon=False, title="inherit", loc="center left", bbox_to_anchor=(1, 0.5))
    save(figure, "lamarck.png")


if __name__ == "__main__":
    main()
