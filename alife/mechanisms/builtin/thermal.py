"""Add a temperature that follows the light, and a gene for each organism's preferred one."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_GENES, MECHANISM_SETTINGS
from alife.terms import Array


class Thermal(Mechanism):
    """Charges each organism for the gap between its temperature and the one that it prefers."""

    settings = MECHANISM_SETTINGS["thermal"]
    genes = MECHANISM_GENES["thermal"]

    def apply(self, now: Now) -> None:
        now.charge(now.setting("cost") * now.size * self._too_hot(now) ** 2)

    def measure(self, now: Now) -> Mapping[str, ArrayLike]:
        return {
            "temperature": self._temperature(now),
            "preferred": now.gene("preferred"),
            "mismatch": abs(self._too_hot(now)),
        }

    def _temperature(self, now: Now) -> Array:
        return now.setting("base") + now.setting("per_light") * now.light

    def _too_hot(self, now: Now) -> Array:
        return self._temperature(now) - now.gene("preferred")
