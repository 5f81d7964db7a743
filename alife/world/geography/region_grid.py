"""Work out the conditions in each cell of a world that has regions, as arrays for the kernels."""

from typing import Any

import numpy as np

from alife.automaton.engine import Automaton
from alife.automaton.rules.notation import parse_rule
from alife.organisms.field import CONDITIONS
from alife.scenario.keys.geography import Geography
from alife.scenario.keys.scenario import Scenario
from alife.scenario.maps.atlas import Atlas
from alife.scenario.maps.patches import patches_of
from alife.terms import Array, Arrays
from alife.world.geography.climate import Climate


class RegionGrid:
    """This grid holds each cell's region and patch, and its light, spores, move cost and rock.

    A patch is one connected piece of a region.
    """

    def __init__(
        self, scenario: Scenario, atlas: Atlas, stones: Array, automaton: Automaton
    ) -> None:
        """Allocate the conditions of each cell, and find the connected pieces of each region.

        `stones` is bool[row, column]. It marks the rocks other than those of regions that are all
        rock.
        """
        assert scenario.geography
        self.atlas, self.stones, self._automaton = atlas, stones, automaton
        self._neighbourhood, self._n_bands = scenario.world.neighbourhood, len(scenario.climate)
        self.geography, self.names = scenario.geography, scenario.geography.names
        self.patches = patches_of(atlas.regions, scenario.world.topology, self._neighbourhood)
        self.conditions = np.zeros(atlas.regions.size, CONDITIONS)  # kept up to date in place
        self.conditions["first_account"] = self.patches.of_cell * self._n_bands
        self.rocks = stones  # a new array after each change
        self._followed: dict[str, Any] = {}

    def follow(self, geography: Geography, climate: Climate) -> None:
        """Update each cell's light, spores, move cost, rock and rule from its region and climate.

        Only what has changed is worked out again, since a ramp calls this at every step.
        """
        self.geography = geography
        if self._has_new("light", climate.light.tobytes()):
            self.conditions["light"] = self._by_cell(
                "light", climate.light, self.atlas.light
            ).ravel()
        if self._has_new("spores", climate.spores.tobytes()):
            chances = np.minimum(self._by_cell("spores", climate.spores, self.atlas.spores), 1)
            self.conditions["spores"] = chances.ravel()
            self._automaton.set_spores(chances)
        if self._has_new("move"):
            self.conditions["effort"] = self._spread("move", 1.0).ravel()
        if self._has_new("rock"):
            self.rocks = self.stones | self._spread("rock", False)
        if self._has_new("rule"):
            self._overlay_rules()

    def region_of(self, organisms: Any) -> Array:
        """Return the region that each organism is in, as an index into the list of regions' names.

        An organism is in the region where its first cell was when the step began.
        """
        return self.patches.region[self.patch_of(organisms)]

    def patch_of(self, organisms: Any) -> Array:
        """Return the number of the patch, or connected piece of a region, that each organism is in.

        An organism is in the patch where its first cell was when the step began.
        """
        return organisms["account"] // self._n_bands

    def arrays(self) -> Arrays:
        """Return a world's maps of regions, light and spores, as named arrays for a checkpoint.

        The checkpoint then needs no map file. One more array marks the rocks other than those of
        regions that are all rock.
        """
        layers = {**self.atlas._asdict(), "stones": self.stones}
        return {f"land/{name}": layer for name, layer in layers.items()}

    def restore(self, arrays: Arrays) -> None:
        """Do nothing when a checkpoint is loaded, since the constructor took its maps and rocks."""
        pass

    def _has_new(self, key: str, beneath: object = None) -> bool:
        """Return whether any region's setting `key` has changed since this was last asked of it.

        `beneath` is the climate's value for the same setting. A change in that counts too.
        """
        now = [getattr(region, key) for region in self.geography.regions], beneath
        before, self._followed[key] = self._followed.get(key), now
        return now != before

    def _spread(self, key: str, elsewhere: float) -> Array:
        """Return a grid in which each cell has its region's value for the setting `key`.

        A cell whose region does not set it, or that is in no region, has the value `elsewhere`.
        """
        values = [*(getattr(region, key) for region in self.geography.regions), None]
        return np.array([elsewhere if v is None else v for v in values]).take(self.atlas.regions)

    def _by_cell(self, key: str, of_row: Array, factors: Array) -> Array:
        """Return a grid of each cell's light or chance of spores, whichever `key` names.

        A cell takes its region's value or, if the region sets none, its row's value in `of_row`.
        That is then multiplied by the cell's entry in the grid `factors`.
        """
        own = self._spread(key, np.nan)
        return np.where(np.isnan(own), of_row[:, None], own) * factors

    def _overlay_rules(self) -> None:
        """Make the automaton use a region's own rule, if it has one, in that region's cells."""
        rules = np.array([*(region.rule for region in self.geography.regions), None])
        overlays = [
            ((rules == rule).take(self.atlas.regions), parse_rule(rule, self._neighbourhood))
            for rule in dict.fromkeys(rules.tolist())
            if rule is not None
        ]
        self._automaton.overlay(overlays)


def stored_stones_and_atlas(scenario: Scenario, arrays: Arrays) -> tuple[Array, Atlas | None]:
    """Return the rocks and the maps of regions that a checkpoint's arrays hold.

    The rocks leave out regions that are all rock, and the maps are None without a geography. Raise
    a ValueError if the shape or type of the arrays is wrong for the world, since kernels check no
    bounds.
    """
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
