"""Convert a scenario from Python into the plain dicts, lists and numbers that a file gives."""

from collections.abc import Mapping, MappingView, Sequence, Sized
from typing import Any

import numpy as np

from alife.errors import InputError
from alife.scenario.reading.yaml_text import MAX_DEPTH

MAX_LIST = 100_000
MAX_VALUES = 2_000_000  # room for the largest sweep, written as named variants


def plain_scalar(value: Any) -> Any:
    """Return Python's own number, flag or text for one of NumPy's, and anything else as it is."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if isinstance(value, np.floating):
        return float(str(value))  # float32(0.1) means 0.1, not 0.10000000149
    return value.item() if isinstance(value, np.generic) else value


def plain_document(document: Mapping[str, Any]) -> dict[str, Any]:
    """Copy a scenario given in Python, with each sequence as a list and no NumPy scalars."""
    n_values = 0

    def copy(node: Any, keys: tuple[str, ...], depth: int) -> Any:
        nonlocal n_values
        if not isinstance(node, Mapping) and not _is_sequence(node):
            return plain_scalar(node)
        # A range takes no room until it is copied, so the limits are checked first.
        length = _length(node)
        n_values += length
        if problem := _over_limit(length, n_values, depth):
            raise InputError(f"{'.'.join(keys[:3]) or 'the scenario'}: {problem}")
        if isinstance(node, Mapping):
            return {plain_scalar(k): copy(v, (*keys, str(k)), depth + 1) for k, v in node.items()}
        # Going through a Series itself would widen its float32s.
        items = np.asanyarray(node) if hasattr(node, "__array__") else node
        return [copy(item, keys, depth + 1) for item in items]

    return copy(document, (), 0)


def _is_sequence(value: Any) -> bool:
    if isinstance(value, str | bytes | type | np.generic):
        return False
    if hasattr(value, "__array__"):
        return isinstance(value, Sized) and getattr(value, "ndim", 1) > 0
    return isinstance(value, Sequence | MappingView)


def _length(values: Sized) -> int:
    try:
        return len(values)
    except OverflowError:  # a range too long for Python to count
        return MAX_LIST + 1


def _over_limit(length: int, n_values: int, depth: int) -> str | None:
    if length > MAX_LIST:
        return f"this list is over the limit of {MAX_LIST:,} values. Give fewer."
    if n_values > MAX_VALUES:
        return f"the scenario is over the limit of {MAX_VALUES:,} values in all. Give fewer."
    if depth > MAX_DEPTH:
        return f"values are nested more than {MAX_DEPTH} deep. Check that none holds itself."
    return None
