"""All that a user asked of a batch. What is worked out for it is kept for each table and figure."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from alife.errors import InputError
from alife.results.measures.comparison import compare_learners, compare_variants, report_card
from alife.results.measures.functions import OwnMeasure
from alife.results.measures.measurement import Measurement
from alife.results.reading.filters import FILTERS, Filters, select
from alife.results.reading.reader import Reader
from alife.results.reading.totals import Totals
from alife.results.reading.variants import Entry, titles

MAX_PANELS = 48


def check_confidence(confidence: float) -> None:
    if not 0.5 <= confidence < 1:
        raise InputError(f"the confidence must be from 0.5 to just under 1, not {confidence:g}.")


@dataclass
class Request:
    totals: Totals
    measure: str | OwnMeasure | None = None
    baseline: str | None = None
    confidence: float = 0.95
    per_area: bool = False
    overlay: bool = False
    against: Sequence[str] = ()
    max_panels: int = MAX_PANELS
    colour: str | None = None
    at: int | None = None
    species: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_confidence(self.confidence)

    @property
    def reader(self) -> Reader:
        return self.totals.reader

    @property
    def filters(self) -> Filters:
        return self.totals.filters

    @property
    def given(self) -> list[str]:
        """The options that only some figures take."""
        others = ("measure", "overlay", "against", "colour", "species")
        given = [*self.filters.given, *(name for name in others if getattr(self, name))]
        return given + ["at"] * (self.at is not None)

    @property
    def is_of_trials(self) -> bool:
        """Whether `compare` gives a report card."""
        if self.filters.level or not any(entry.is_trial for entry in self.totals.entries):
            return False
        is_score = isinstance(self.measure, str) and self.measure.lower() == "score"
        return not self.measure or (is_score and not self.filters.learner)

    @property
    def is_of_learners(self) -> bool:
        """Whether `compare` sets the learners of each variant against each other."""
        if self.filters.learner or self.filters.level or self.is_of_trials:
            return False
        if self.measure:
            return isinstance(self.measure, str) and self.measure.lower() == "share"
        entries = self.totals.entries
        is_one_ladder = len(entries) == 1 and len(entries[0].learners) > 1
        return is_one_ladder or any(entry.is_contest for entry in entries)

    @cached_property
    def measured(self) -> Measurement:
        if self.measure:
            return Measurement(self.totals, self.measure)
        of_a_learner = "score" if self.is_of_trials else "share"
        usual = of_a_learner if self.filters.learner and not self.filters.level else None
        return Measurement(
            self.totals, "density" if self.per_area else usual or self.totals.counted
        )

    @property
    def comparison(self) -> pd.DataFrame:
        """What `alife.compare` returns."""
        if self.is_of_trials:
            return self.report_card
        return self.between_learners if self.is_of_learners else self.between_variants

    @cached_property
    def report_card(self) -> pd.DataFrame:
        return report_card(self.totals, self.baseline, self.confidence)

    @cached_property
    def between_learners(self) -> pd.DataFrame:
        return compare_learners(self.totals, self.baseline, self.confidence)

    @cached_property
    def between_variants(self) -> pd.DataFrame:
        return compare_variants(self.measured, self.baseline, self.confidence)

    def titles(self, entries: Iterable[Entry]) -> list[str]:
        return [self._titles[entry.key] for entry in entries]

    @cached_property
    def _titles(self) -> dict[tuple[str, str], str]:
        return titles(entry.key for entry in self.reader.entries)


def ask(reader: Reader, **options: Any) -> Request:
    """The options are the filters of a Filters and the fields of a Request."""
    filters = {name: options.pop(name, None) for name in FILTERS}
    return Request(Totals(reader, select(reader.entries, **filters)), **options)
