"""Find the idle keys of a world: those that have no effect now, or after any of its events."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from alife.scenario.keys.scenario import Scenario
from alife.scenario.reading.layers import flattened
from alife.scenario.timeline.changes import BAND_KEYS, path_of
from alife.values import KeyPath, plain_key

CLIMATE_KEYS = ("light", "spores", "rule")  # which both a band and a region have
SECTIONS = ("climate", "geography", "seasons", "start", "organisms", "log")  # with keys to judge

_NO_ORGANISMS = "the bare automaton has no organisms. Leave it out."
_OF_FOUNDERS = ("founders", "founder_levels", "founder_energy")


class IdleKeys:
    """IdleKeys says which keys of one scenario have no effect, and why.

    `is_covered` says whether every cell of the field lies in some region. That can leave the bands'
    climate with no effect, and only the scenario's map can tell.
    """

    def __init__(self, scenario: Scenario, is_covered: bool) -> None:
        self._scenario, self._is_covered = scenario, is_covered
        self._sections: dict[str, Any] = {}

    def path_of(self, key: str) -> KeyPath:
        """Convert a scenario's dotted key to a tuple of its parts, with list entries by position.

        Each section of the scenario is converted to dicts only when a key in it is first asked for.
        """
        if (section := plain_key(key.partition(".")[0])) not in self._sections:
            self._sections |= self._scenario.model_dump(mode="json", include={section})
        return path_of(self._sections, key)

    def why(self, path: KeyPath) -> str | None:
        """Say why a scenario's key has no effect, and how to fix that.

        Return None if the key does have an effect.
        """
        scenario, start = self._scenario, self._scenario.start
        biology = scenario.organisms
        match path:
            case ("climate",) | ("seasons", *_) if reason := self._why_no_band_is_felt():
                return reason
            case ("seasons", *_) if len(scenario.climate) == 1:
                return "one band has the same climate everywhere. Add bands, or set seasons: false."
            case ("climate", _, str(name)) if name in CLIMATE_KEYS:
                return self._why_unfelt(name)
            case ("geography", "light") | ("geography", "regions", _, "light" | "move"):
                return None if biology else _NO_ORGANISMS
            case ("log", "organisms" | "follow") if not biology:
                return _NO_ORGANISMS
            case ("start", "pattern") if start.from_:
                return "a branch starts from its stored world. Leave it out."
            case ("start", *_) if start.from_:  # whose other keys `departures` judges
                return None
            case ("start", name) if name in _OF_FOUNDERS and not biology:
                return _NO_ORGANISMS
            case ("start", "founder_levels" | "founder_energy") if not start.founders:
                return "there are no founders. Set start.founders, or leave it out."
            case ("start", "density") if start.pattern:
                return "the field starts from start.pattern. Leave one of them out."
            case ("start", "at") if not start.pattern:
                return "there is no start.pattern to place. Name one, or leave it out."
            case ("organisms", "ancestor") if biology and biology.learners != "evolve":
                return "the learners do not evolve. Leave it out, or set `learners: evolve`."
            case ("organisms", "tissues", "roles", str(name), "takes"):
                return self._why_unsupplied(name)
            case ("organisms", "speed" | "vision" | "full_size", int(index)) if biology:
                if index >= biology.max_level:
                    return (
                        f"it is for level {index + 1}, and organisms.max_level is "
                        f"{biology.max_level}. Positions count from 0."
                    )
        return None

    def among_changes(self, keys: Iterable[str]) -> Iterator[tuple[str, str | None]]:
        """Say which of the keys that are to be changed in a running world would have no effect.

        Yield `(key, reason)` for each key of the climate, geography or seasons among them. The
        reason is None if the change would have an effect.
        """
        paths = {key: self.path_of(key) for key in keys if key.startswith(SECTIONS[:3])}
        of_bands = [key for key, path in paths.items() if path[0] == "climate"]
        if len(of_bands) == len(BAND_KEYS) * len(self._scenario.climate):  # such as a preset
            paths = {key: paths[key] for key in paths if key not in of_bands}
            paths["climate"] = ("climate",)
        for key, path in paths.items():
            # The bands of a living world stay put, so a share only moves their climates.
            yield key, self.why(("climate",) if path[-1] == "share" else path)

    def is_overruled(self, name: str) -> bool:
        """Tell whether no habitable cell ever uses the bands' "light", "spores" or "rule".

        `name` says which. That is so if regions cover the field, and each that is not rock has its
        own value.
        """
        return name in self._overruled

    def _why_unsupplied(self, role: str) -> str | None:
        """Say why a role never gets any of the substance that it takes, or give None if it can."""
        biology = self._scenario.organisms
        if not (biology and (tissues := biology.tissues) and role in tissues.roles):
            return None
        table = tissues.role_table
        keys = tissues.substances.get(name := table[role].takes or "")
        if not keys or keys.start or keys.inflow or any(each.gives == name for each in table.rows):
            return None
        changed = (key for event in self._scenario.events for key in flattened(event.set))
        if any(self.path_of(key)[2:] == ("substances", name, "inflow") for key in changed):
            return None
        return f"nothing supplies {name}. Give it an `inflow` or a `start`, or let a role give it."

    def _why_no_band_is_felt(self) -> str | None:
        return self._why_unfelt("rule") if all(map(self._why_unfelt, CLIMATE_KEYS)) else None

    def _why_unfelt(self, name: str) -> str | None:
        if name == "light" and not self._scenario.organisms:
            return _NO_ORGANISMS
        if not self.is_overruled(name):
            return None
        return (
            f"every region has its own {name}. Leave it out, or set "
            f"geography.regions.NAME.{name}, where false lets that region follow the bands."
        )

    @cached_property
    def _overruled(self) -> list[str]:
        """Return which of the bands' "light", "spores" and "rule" no habitable cell ever uses.

        That is so if regions cover the field, and each that is not rock has its own value. A key is
        left out if an event makes some region follow the bands again.
        """
        if not (self._is_covered and self._scenario.geography):
            return []
        switched_off = {
            self.path_of(key)[2:]
            for event in self._scenario.events
            for key, value in flattened(event.set.get("geography", {}), "geography.").items()
            if value is False
        }
        lands = {
            index: region
            for index, region in enumerate(self._scenario.geography.regions)
            if not region.rock or (index, "rock") in switched_off
        }
        return [
            name
            for name in CLIMATE_KEYS
            if lands
            and all(getattr(land, name) is not None for land in lands.values())
            and not any((index, name) in switched_off for index in lands)
        ]


def has_no_effect(key: str, reason: str) -> str:
    return f"{key} has no effect, since {reason}"
