"""This package is the page of `alife view`, which also shows in notebooks and in `SolaraViz`."""

from alife.web.components import Map, page

__all__ = ["Map", "page"]
