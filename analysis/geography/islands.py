"""How does the number of species grow with an island's area, and fall with its distance?

python -m analysis.geography.islands
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import alife
from alife.world.pictures.scene import Scene
from analysis.estimates import COLOURS, error_bars, estimate, panels, save, show

HERE = Path(__file__).parent
N_SAMPLES, SAMPLING_SEED = 20, 5000
RINGS = ("near", "middle", "far")


def richness(field: Scene, cells: np.ndarray) -> int:
    species = field.species.take(cells)
    return len(np.unique(species[species >= 0]))


def counts(field: Scene) -> Iterator[dict[str, Any]]:
    """Count the species on each island, and on compact mainland samples of the same areas."""
    names, rng = field.region_names.tolist(), np.random.default_rng(SAMPLING_SEED)
    mainland = np.flatnonzero(field.regions == names.index("mainland"))
    x, y = field.lattice.centres(mainland)
    for index, name in enumerate(names):
        ring, _, size = name.partition(" ")
        if ring not in RINGS:
            continue
        cells = np.flatnonzero(field.regions == index)
        about = {"size": int(size), "area": len(cells)}
        yield about | {"place": ring, "species": richness(field, cells)}
        for middle in rng.choice(len(mainland), N_SAMPLES) if ring == RINGS[0] else ():
            nearest = np.hypot(x - x[middle], y - y[middle]).argsort(kind="stable")[: len(cells)]
            yield about | {"place": "mainland", "species": richness(field, mainland[nearest])}


def summary(rows: pd.DataFrame) -> pd.Series:
    """Summarise one run. An empty place has no logarithm, and is left out of the fits."""
    lived_in = rows[rows["species"] > 0]
    logs = lived_in.assign(area=np.log(lived_in["area"]), species=np.log(lived_in["species"]))
    slopes = {
        name: np.polyfit(own["area"], own["species"], 1)[0] if len(own) > 2 else np.nan
        for name, own in (
            ("islands' exponent", logs[logs["place"] != "mainland"]),
            ("mainland's exponent", logs[logs["place"] == "mainland"]),
        )
    }
    means = rows.groupby("place")["species"].mean()
    return pd.Series(
        {
            **slopes,
            "exponents' difference": np.subtract(*slopes.values()),
            **means[["mainland", *RINGS]],
            "near less far": means["near"] - means["far"],
            "empty places": len(rows) - len(lived_in),
        }
    )


def draw(rows: pd.DataFrame) -> None:
    figure, grid = panels(1, 2, sharey=True)
    for axes, (variant, own) in zip(grid, rows.groupby("variant"), strict=True):
        for place, colour in zip(("mainland", *RINGS), COLOURS, strict=False):
            there = own[own["place"] == place]
            table = estimate(there.pivot_table("species", "seed", "size"))
            error_bars(axes, there.groupby("size")["area"].mean(), table, color=colour, label=place)
        axes.set(title=f"the sea {variant}", xlabel="area in cells", xscale="log", yscale="log")
    grid[0].set(ylabel="species", ylim=(0.7, None))
    grid[1].legend(frameon=False)
    save(figure, "islands.png")


def main(overrides: dict[str, Any] | None = None) -> None:
    results = alife.load(alife.run(alife.load_scenario(HERE / "islands.yaml", overrides)))
    rows = pd.DataFrame(
        {"variant": run.variant, "seed": run.seed} | row
        for run in results.runs.itertuples()
        for row in counts(results.field(run.run))
    )
    by_run = rows.groupby(["variant", "seed"])[["place", "area", "species"]].apply(summary)
    for variant in ("open", "walled"):
        show(variant, estimate(by_run.loc[variant]), 2)
    show("open less walled", estimate(by_run.loc["open"] - by_run.loc["walled"]), 2)
    if overrides is None:
        draw(rows)


if __name__ == "__main__":
    main()
