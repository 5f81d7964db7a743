"""What the assays share: the long runs that they take specimens from, and one way to assay."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import alife
from alife.experiments.assays import Assay
from alife.results.measures.assay import assay_table
from alife.results.reading.reader import Reader
from alife.terms import BY_BITING, BY_LIGHT
from alife.world.specimens.taking import specimen_of, typical_slot

HERE = Path(__file__).parent
ASSAY_SEED = 7001
CLEARED = 0.75  # the share of a living world that is killed, to make room for large bodies

Keys = dict[str, Any]
Niche = Callable[[np.ndarray], np.ndarray]  # says which rows of the organisms' table are in it

NICHES: dict[str, Niche] = {
    "any": lambda rows: np.ones(len(rows), bool),
    "plant": lambda rows: (rows["speed"] == 0) & (rows["diet"].argmax(axis=1) == BY_LIGHT),
    "animal": lambda rows: (rows["speed"] > 0) & (rows["diet"].argmax(axis=1) != BY_LIGHT),
    "hunter": lambda rows: (rows["speed"] > 0) & (rows["diet"].argmax(axis=1) == BY_BITING),
}


class Age(NamedTuple):
    """One of the long runs."""

    results: alife.Results
    run: str
    variant: str
    seed: int

    def creature(self, step: int, niche: str) -> tuple[alife.Specimen | None, str | None]:
        """Return a typical member of the species with most cells in a niche, and its main band."""
        world = self.results.world(step, self.run)._simulation
        rows = world.population.organisms
        if not len(places := np.flatnonzero(NICHES[niche](rows))):
            return None, None
        main = np.bincount(rows["species"][places], rows["n_cells"][places]).argmax()
        members = places[rows["species"][places] == main]
        band = world.climate.names[np.bincount(rows["band"][members]).argmax()]
        return specimen_of(world, typical_slot(world, world.population.slots[members])), band

    def assay(self, name: str, specimens: list[alife.Specimen], step: int | None, **keys) -> Path:
        """Assay specimens in this world at a step or, with None, in an empty world like it."""
        own = {"seed": ASSAY_SEED + 100 * (self.seed % 100)}
        if step is not None:
            own["events"] = [{"at": step, "kill": {"share": CLEARED}}]
        keys["overrides"] = own | keys.get("overrides", {})
        if step is None:
            laws = self.results._reader.scenario(self.run)
            assay = Assay(specimens, alife.load_scenario(laws, {"log.every": 20}), **keys)
        else:
            assay = Assay(specimens, self.results.folder, step, self.run, **keys)
        folder = Path("runs", "assays", f"{name}-{self.variant}-{self.seed}")
        return alife.run(assay.scenario(), out=folder, workers=1, progress=False)


def ages(overrides: Keys | None = None) -> Iterator[Age]:
    results = alife.load(alife.run(alife.load_scenario(HERE / "ages.yaml", overrides)))
    for row in results.runs.itertuples():
        yield Age(results, row.run, row.variant, row.seed)


def verdicts(folder: Path) -> pd.DataFrame:
    """Return the rows that `alife assay --json` prints."""
    reader = Reader(folder)
    return assay_table(reader, reader.entries, 0.95)
