"""The page of `alife view`. It also shows in a notebook, and its map in Mesa's `SolaraViz`."""

from alife.web.components import Map, page

__all__ = ["Map", "page"]
