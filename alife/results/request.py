"""Hold a user's options for viewing a batch, and the comparisons worked out for them.

All tables and figures share these, so that nothing is worked out twice.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from alife.errors import InputError
from alife.results.answer import read_answer
from alife.results.measures.comparison import compare_learners, compare_variants, report_card
from alife.results.measures.effects import effects_table
from alife.results.measures.measurement import Measurement, OwnMeasure
from alife.results.reading.filters import FILTERS, Filters, select
from alife.results.reading.reader import Reader
from alife.results.reading.totals import Totals
from alife.results.reading.variants import StoredVariant, titles
from alife.terminal import quote

MAX_PANELS = 48


def check_confidence(confidence: float) -> None:
    if not 0.5 <= confidence < 1:
        raise InputError(f"the confidence must be from 0.5 to just under 1, not {confidence:g}.")


@dataclass
class Request:
    """A request holds what a user asked to see of a batch, and caches the comparisons made for it.

    Its fields are the options of `Results.plot`. Make one with the function `ask`.
    """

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
        """Return the names of the filters and figure-specific options that the user gave."""
        others = ("measure", "overlay", "against", "colour", "species")
        given = [*self.filters.given, *(name for name in others if getattr(self, name))]
        return given + ["at"] * (self.at is not None)

    def has_default(self, option: str) -> bool:
        """Tell whether an option, such as `confidence`, has its default value."""
        return bool(getattr(self, option) == getattr(Request, option))

    @property
    def is_of_a_search(self) -> bool:
        return bool(self.reader.manifest.get("is_search"))

    @property
    def is_of_trials(self) -> bool:
        """Tell whether the user's request is to compare learners by their scores in trials."""
        if self.filters.level or not any(entry.is_trial for entry in self.totals.entries):
            return False
        is_score = isinstance(self.measure, str) and self.measure.lower() == "score"
        return not self.measure or (is_score and not self.filters.learner)

    @property
    def is_of_learners(self) -> bool:
        """Tell whether `alife compare` should compare the learners within each variant.

        If not, it compares variants with each other, or learners' scores in trials.
        """
        if self.filters.learner or self.filters.level or self.is_of_trials:
            return False
        if self.measure:
            return isinstance(self.measure, str) and self.measure.lower() == "share"
        entries = self.totals.entries
        is_one_ladder = len(entries) == 1 and len(entries[0].learners) > 1
        return is_one_ladder or any(entry.is_contest for entry in entries)

    @cached_property
    def measured(self) -> Measurement:
        """Return the Measurement of the measure that the user asked for, or of a default one.

        The default is density if the user asked for counts per area. If they chose learners but no
        level, it is those learners' score in a trial, or else their share of the body cells.
        Otherwise it is the size of the population.
        """
        if self.measure:
            return Measurement(self.totals, self.measure)
        of_a_learner = "score" if self.is_of_trials else "share"
        usual = of_a_learner if self.filters.learner and not self.filters.level else None
        return Measurement(
            self.totals, "density" if self.per_area else usual or self.totals.counted
        )

    @property
    def comparison(self) -> pd.DataFrame:
        """Return the table that `alife compare` shows, of scores in trials, learners or variants.

        For a search the table is its answer, and any option is refused.
        """
        if self.is_of_a_search:
            if self.given or self.baseline or self.confidence != Request.confidence:
                raise InputError(
                    "a search has answered its own question, so this takes no options. To ask "
                    f"another, run its winner: alife run {quote(str(self.reader.layout.best))}"
                )
            return read_answer(self.reader.layout, self.reader.manifest).table
        if self.is_of_trials:
            return self.report_card
        return self.between_learners if self.is_of_learners else self.between_variants

    @cached_property
    def effects(self) -> pd.DataFrame:
        """Return the table of main effects and interactions that `compare --effects` shows."""
        if self.baseline is not None:
            raise InputError("effects have no baseline: each key starts from its first value.")
        if self.is_of_a_search:
            raise InputError("a search's variants form no grid, so they have no effects.")
        return effects_table(self.measured, self.confidence)

    @cached_property
    def report_card(self) -> pd.DataFrame:
        return report_card(self.totals, self.baseline, self.confidence)

    @cached_property
    def between_learners(self) -> pd.DataFrame:
        return compare_learners(self.totals, self.baseline, self.confidence)

    @cached_property
    def between_variants(self) -> pd.DataFrame:
        return compare_variants(self.measured, self.baseline, self.confidence)

    def titles(self, entries: Iterable[StoredVariant]) -> list[str]:
        """Return a title for each variant, which tells it from the others of its batch."""
        return [self._titles.get(entry.key, entry.variant) for entry in entries]

    @cached_property
    def _titles(self) -> dict[tuple[str, str], str]:
        return titles(entry.key for entry in self.reader.entries)


def ask(reader: Reader, **options: Any) -> Request:
    """Make a Request from a user's options for viewing a batch, after checking its filters.

    Each option is named after a field of Request or of Filters.
    """
    filters = {name: options.pop(name, None) for name in FILTERS}
    return Request(Totals(reader, select(reader.entries, **filters)), **options)
