"""Cells as a scenario lists them: in stretches along a row."""

from typing import Annotated, Any

from pydantic import BeforeValidator

from alife.values import Count, KeyPath, Misfit


def _stretch(given: Any) -> Any:
    """One cell is a stretch that ends where it begins."""
    if not isinstance(given, list | tuple) or len(given) not in (2, 3):
        raise ValueError(
            "write cells as [row, column] or [row, first column, last column], in a list: "
            "[[4, 1], [5, 1, 3]]."
        )
    return given[0], given[1], given[-1]


Stretches = tuple[Annotated[tuple[Count, Count, Count], BeforeValidator(_stretch)], ...]


def check_stretches(stretches: Stretches, height: int, width: int, path: KeyPath) -> None:
    for index, (row, first, last) in enumerate(stretches):
        if last < first:
            raise Misfit((*path, index), f"put the lower column first: {[row, last, first]}.")
        if row >= height or last >= width:
            raise Misfit(
                (*path, index),
                f"this is off the field, whose rows go from 0 to {height - 1} and "
                f"columns from 0 to {width - 1}.",
            )
