"""Host the page in a server of its own, in a notebook, or in Mesa's SolaraViz."""

from pathlib import Path

FRONT = Path(__file__).parents[1] / "front"  # its scripts
