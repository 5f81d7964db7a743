"""The page of `alife view --browser`, for a notebook, and its map, for Mesa's `SolaraViz`."""

from importlib.util import find_spec

from alife.errors import AlifeError

if find_spec("solara") is None:
    raise AlifeError(
        'the page needs Solara. Install it with: pip install ".[web]" in the folder of alife.'
    )

from alife.web.components import Map, page

__all__ = ["Map", "page"]
