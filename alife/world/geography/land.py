"""A world's regions, laid over its climate, in the forms that the kernels take."""

from typing import Any

import numpy as np

from alife.automaton.engine import Automaton
from alife.maps.atlas import Atlas
from alife.organisms.state import TERRAIN
from alife.rules.notation import parse_rule
from alife.scenario.schema.geography import Geography
from alife.scenario.schema.scenario import Scenario
from alife.terms import Array, Arrays
from alife.world.geography.climate import Climate
from alife.world.geography.patches import patches_of


class Land:
    def __init__(
        self, scenario: Scenario, atlas: Atlas, stones: Array, automaton: Automaton
    ) -> None:
        """`stones` are the rocks that are no region's: bool[row, column]."""
        assert scenario.geography
        self.atlas, self.stones, self._automaton = atlas, stones, automaton
        self._neighbourhood, self._n_bands = scenario.world.neighbourhood, len(scenario.climate)
        self.geography, self.names = scenario.geography, scenario.geography.names
        self.patches = patches_of(
            automaton.grid, atlas.regions, self._neighbourhood == "triangular"
        )
        self.terrain = np.zeros(atlas.regions.size, TERRAIN)  # kept up to date in place
        self.terrain["first_account"] = self.patches.of_cell * self._n_bands
        self.rocks = stones  # a new array after each change
        self._followed: dict[str, Any] = {}

    def follow(self, geography: Geography, climate: Climate) -> None:
        """Only what has changed is worked out again, since a ramp calls this at every step."""
        self.geography = geography
        if self._has_new("light", climate.light.tobytes()):
            self.terrain["light"] = self._by_cell("light", climate.light, self.atlas.light).ravel()
        if self._has_new("spores", climate.spores.tobytes()):
            chances = np.minimum(self._by_cell("spores", climate.spores, self.atlas.spores), 1)
            self.terrain["spores"] = chances.ravel()
            self._automaton.set_spores(chances)
        if self._has_new("move"):
            self.terrain["effort"] = self._spread("move", 1.0).ravel()
        if self._has_new("rock"):
            self.rocks = self.stones | self._spread("rock", False)
        if self._has_new("rule"):
            self._overlay_rules()

    def region_of(self, organisms: Any) -> Array:
        """Where each one's first cell was as the step began: an index into `names`."""
        return self.patches.region[self.patch_of(organisms)]

    def patch_of(self, organisms: Any) -> Array:
        return organisms["account"] // self._n_bands

    def arrays(self) -> Arrays:
        """They are restored by making the land from them, so that no map is needed again."""
        layers = {**self.atlas._asdict(), "stones": self.stones}
        return {f"land/{name}": layer for name, layer in layers.items()}

    def restore(self, arrays: Arrays) -> None:
        pass

    def _has_new(self, key: str, beneath: object = None) -> bool:
        now = [getattr(region, key) for region in self.geography.regions], beneath
        before, self._followed[key] = self._followed.get(key), now
        return now != before

    def _spread(self, key: str, elsewhere: float) -> Array:
        """[row, column]: its region's value, or `elsewhere` if it has none."""
        values = [*(getattr(region, key) for region in self.geography.regions), None]
        return np.array([elsewhere if v is None else v for v in values]).take(self.atlas.regions)

    def _by_cell(self, key: str, of_row: Array, factors: Array) -> Array:
        own = self._spread(key, np.nan)
        return np.where(np.isnan(own), of_row[:, None], own) * factors

    def _overlay_rules(self) -> None:
        rules = np.array([*(region.rule for region in self.geography.regions), None])
        overlays = [
            ((rules == rule).take(self.atlas.regions), parse_rule(rule, self._neighbourhood))
            for rule in dict.fromkeys(rules.tolist())
            if rule is not None
        ]
        self._automaton.overlay(overlays)


def stored_land(scenario: Scenario, arrays: Arrays) -> tuple[Array, Atlas | None]:
    """A checkpoint's stones and its atlas. Kernels check no bounds, so this does."""
    if scenario.geography is None:
        return arrays["rocks"], None
    atlas, stones = (
        Atlas(*(arrays[f"land/{name}"] for name in Atlas._fields)),
        arrays["land/stones"],
    )
    shapes = {each.shape for each in (*atlas, stones)}
    if shapes != {(scenario.world.height, scenario.world.width)} or atlas.regions.dtype != np.uint8:
        raise ValueError(shapes)
    return stones, atlas
