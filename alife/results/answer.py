"""Read the answer that a search has stored in its folder."""

import json
from typing import Any, NamedTuple

import pandas as pd

from alife.errors import InputError
from alife.store.files import damaged, read_file
from alife.store.layout import FolderLayout


class StoredAnswer(NamedTuple):
    """An answer holds what a search found, and each setting that it tried on the way."""

    kind: str
    words: str  # what was measured
    sentences: list[str]  # the answer first, and then whatever limits it
    rows: dict[str, list[float | None]]  # by name: a value, and the two ends of its interval
    axes: dict[str, dict[str, Any]]  # by key: its `low`, `high` and `log`, and its `learner`
    at: float | None  # the value whose crossing was sought
    trail: list[dict[str, Any]]  # for each setting: `round`, `stage`, `runs`, `mean`, the keys...
    targets: list[dict[str, Any]]  # for each: its `words`, its `value` and the value `found`
    n_runs: int
    budget: int

    @property
    def table(self) -> pd.DataFrame:
        """Return the rows as `Results.answer` gives them, with the sentences in `attrs`."""
        table = pd.DataFrame.from_dict(self.rows, "index", float, ["value", "low", "high"])
        table.attrs["sentences"] = self.sentences
        return table.rename_axis("name")

    def as_bytes(self) -> bytes:
        return json.dumps(self._asdict(), indent=1, allow_nan=False).encode()


def read_answer(layout: FolderLayout, manifest: dict[str, Any]) -> StoredAnswer:
    """Return a search's answer, or refuse a folder that holds none."""
    if not manifest.get("is_search"):
        raise InputError(f"{layout.root} holds no search. Give its scenario the key `search`.")
    if not layout.answer.is_file():
        raise InputError(f"this search has no answer yet. Finish it with: {layout.command}")
    try:
        return StoredAnswer(**json.loads(read_file(layout.answer)))
    except (ValueError, TypeError):
        raise InputError(
            f"{damaged(layout.answer)} Work it out again with: {layout.command}"
        ) from None
