"""The page is carried by a server of its own, by a notebook, or by Mesa's SolaraViz."""

from pathlib import Path

FRONT = Path(__file__).parents[1] / "front"  # its scripts
