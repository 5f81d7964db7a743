"""What a folder's manifest says of its variants."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from alife.errors import InputError, suggest
from alife.results.reading.names import with_short_keys
from alife.scenario.design.sweep import UNSWEPT
from alife.scenario.schema.geography import ELSEWHERE
from alife.terms import Projection

# These keys are also columns of the logs, where they mean something else.
_TAKEN = ("organisms", "seed", "species", "steps")


@dataclass(frozen=True)
class Entry:
    """One variant of one scenario."""

    scenario: str
    variant: str
    values: dict[str, Any]  # of the swept keys
    runs: list[str]
    learners: list[dict[str, Any]]  # each with its label, name and whether it is learning
    files: dict[str, str]
    resolved: dict[str, Any]
    starts: str | list[str] | None = None  # the fingerprints of what a branch goes on from

    @property
    def key(self) -> tuple[str, str]:
        return self.scenario, self.variant

    @property
    def about(self) -> dict[str, Any]:
        """The columns that say which variant a row is of."""
        swept = {f"sweep.{k}" if k in _TAKEN else k: value for k, value in self.values.items()}
        return {"scenario": self.scenario, "variant": self.variant, **swept}

    @property
    def bands(self) -> list[str]:
        return [band["name"] for band in self.resolved["climate"]]

    @property
    def regions(self) -> list[str]:
        """Without `elsewhere`."""
        return [region["name"] for region in (self.resolved["geography"] or {}).get("regions", ())]

    @property
    def projection(self) -> Projection:
        return self.resolved["world"]["projection"]

    @property
    def labels(self) -> list[str]:
        return [learner["label"] for learner in self.learners]

    @property
    def is_contest(self) -> bool:
        """Whether its learners compete as such, and are not just handed out by level."""
        return len(self.learners) > 1 and self.resolved["organisms"]["learners"] != "ladder"

    @property
    def has_tissues(self) -> bool:
        return self.has("tissues")

    @property
    def has_lives(self) -> bool:
        return self.resolved["log"]["lives"]

    @property
    def has_species(self) -> bool:
        return self.resolved["species"] is not None

    @property
    def is_trial(self) -> bool:
        return self.has("reference")

    def has(self, key: str) -> bool:
        """Tell whether the variant has organisms, and this section of theirs is switched on."""
        biology = self.resolved["organisms"]
        return bool(biology) and biology[key] is not None


def titles(variants: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """For each scenario and variant, enough to tell it from the others."""
    distinct = dict.fromkeys(variants)
    sizes = Counter(scenario for scenario, _ in distinct)

    def title(scenario: str, variant: str) -> str:
        if variant == UNSWEPT and sizes[scenario] == 1:
            return scenario
        return f"{scenario}: {variant}" if len(sizes) > 1 else variant

    return {key: title(*key) for key in distinct}


def find_variant(entries: Sequence[Entry], name: str) -> Entry:
    """By its title, its name or its swept value, whichever tells it from the others."""
    title_of = titles((entry.scenario, entry.variant) for entry in entries)
    as_drawn = dict(zip(title_of, with_short_keys([*title_of.values()]), strict=True))
    for names_of in (
        lambda entry: [title_of[entry.key], as_drawn[entry.key]],
        lambda entry: [entry.variant, entry.scenario],
        lambda entry: [str(value) for value in entry.values.values()],
    ):
        for spell in (str, _loosely):
            found = [each for each in entries if spell(name) in map(spell, names_of(each))]
            if len(found) == 1:
                return found[0]
    hint = suggest(name, list(title_of.values())[:50])
    raise InputError(f'"{name}" does not name one variant with results. {hint}')


def _loosely(name: str) -> str | float:
    """So that 1 finds the variant whose value is 1.0."""
    try:
        return float(name)
    except ValueError:
        return name.lower()


def bands_north_to_south(entries: Sequence[Entry]) -> list[str]:
    """Every band's name. Where climates differ, ordered by its middle in the first that has it."""
    middles: dict[str, float] = {}
    for entry in entries:
        above = 0.0
        for band in entry.resolved["climate"]:
            middles.setdefault(band["name"], above + band["share"] / 2)
            above += band["share"]
    return sorted(middles, key=middles.__getitem__)


def all_regions(entries: Sequence[Entry]) -> list[str]:
    names = dict.fromkeys(name for entry in entries for name in entry.regions)
    return [*names, ELSEWHERE] if names else []


def all_labels(entries: Sequence[Entry]) -> list[str]:
    return list(dict.fromkeys(label for entry in entries for label in entry.labels))
