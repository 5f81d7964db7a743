"""Does the report card's order change once every learner is tuned with the same budget?

python -m analysis.learners.tuning
"""

from pathlib import Path

import numpy as np
import pandas as pd

import alife
from analysis import estimates

HERE = Path(__file__).parent
LEARNERS = [*alife.load_scenario(HERE / "tuning.yaml").search["tune"]]


def scores(name, settings):
    """Return each learner's score by trial and seed, in the report card's world and seeds."""
    scenario = alife.load_scenario("trials", {"name": name, "log.lives": False} | settings)
    results = alife.load(alife.run(scenario))
    tables = {each: results.measure("score", learner=each) for each in LEARNERS}
    return pd.DataFrame({k: t.set_index(["variant", "seed"])["value"] for k, t in tables.items()})


def draw(before, after):
    figure, (axes,) = estimates.panels(1, 1)
    order = before.mean().sort_values(ascending=False).index
    styles = {"the card's settings": (before, -0.12), "tuned by the search": (after, 0.12)}
    for (label, (table, shift)), colour in zip(styles.items(), estimates.COLOURS, strict=False):
        x, found = np.arange(len(order)) + shift, estimates.estimate(table[order])
        estimates.error_bars(axes, x, found, color=colour, label=label, linestyle="")
    axes.set_xticks(range(len(order)), order)
    axes.set_ylabel("mean score over the five trials")
    axes.legend(frameon=False)
    estimates.save(figure, "tuning.png")


def main():
    answer = alife.load(alife.run(HERE / "tuning.yaml")).answer
    estimates.show("The search's answer", answer, 4)
    chosen = answer["value"].filter(regex=r"\.(?!best$|gain$|difference$)")
    tuned = {f"organisms.settings.{name}": value for name, value in chosen.items()}
    before, after = scores("card", {}), scores("tuned-card", tuned)
    estimates.show("Change in each trial", (after - before).groupby("variant").mean().T, 2)
    before, after = (each.groupby("seed").mean() for each in (before, after))
    for title, table in (("Before", before), ("Tuned", after), ("Change", after - before)):
        ranked = estimates.estimate(table).sort_values("mean", ascending=False)
        estimates.show(title, ranked, 3)
    for title, table in (("before", before), ("tuned", after)):
        ranked = table[table.mean().sort_values(ascending=False).index]
        leads = -ranked.diff(axis=1).shift(-1, axis=1).iloc[:, :-1]
        estimates.show(f"Lead over the next, {title}", estimates.estimate(leads), 3)
    draw(before, after)


if __name__ == "__main__":
    main()
