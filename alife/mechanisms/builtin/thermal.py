"""Add a temperature that follows the light, and a gene for each organism's preferred one."""

from collections.abc import Mapping

from numpy.typing import ArrayLike

from alife.mechanisms.now import Now
from alife.mechanisms.protocol import Mechanism
from alife.settings import MECHANISM_GENES, MECHANISM_SETTINGS
from alife.terms import Array


class Thermal(Mechanism):
    """The mechanism `thermal` charges each organism for being too hot or too cold.

    The temperature is `base + per_light * light`, and each organism has a gene for the temperature
    that it prefers. So each band comes to hold organisms that suit it. The mechanism measures
    `temperature`, `preferred` and the gap between them, `mismatch`.
    """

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
