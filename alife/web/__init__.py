"""The page of `alife view --browser`, for a notebook, and its map, for Mesa's `SolaraViz`."""

from importlib.util import find_spec

from alife.errors import AlifeError

for _name in ("anywidget", "starlette", "uvicorn"):
    if find_spec(_name) is None:
        raise AlifeError(
            f'the page needs {_name}. Install it with: pip install ".[web]" in the folder of alife.'
        )

from alife.web.components import Map, page  # noqa: E402

__all__ = ["Map", "page"]
