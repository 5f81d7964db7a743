"""Describe a batch's variants from its manifest: their names, and the design that they make.

The design is which keys vary, on what scale, and whether they form a sweep, a sample or pairs.
"""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from alife.errors import InputError, suggest
from alife.organisms.genome.tissues import Tissues
from alife.organisms.roles.table import USUAL_ROLES, in_table_order
from alife.results.reading.names import listing, short_keys, with_short_keys
from alife.scenario.design.sample import is_sampled
from alife.scenario.design.sweep import UNSWEPT
from alife.scenario.keys.geography import ELSEWHERE
from alife.terms import Array, Projection

# These keys are also columns of the logs, where they mean something else.
_TAKEN = ("organisms", "seed", "species", "steps")

SAMPLES_PER_KEY = 3  # the fewest that `sensitivity` takes, with as many more for the mean
MAX_SETTINGS = 4  # the most sampled values that are shown beside a variant's name


@dataclass(frozen=True)
class StoredVariant:
    """A stored variant is what a folder's manifest says of one variant of one scenario."""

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
        """Return a dict of this variant's scenario, name and swept values, to label rows with."""
        swept = {f"sweep.{k}" if k in _TAKEN else k: value for k, value in self.values.items()}
        return {"scenario": self.scenario, "variant": self.variant, **swept}

    @property
    def bands(self) -> list[str]:
        return [band["name"] for band in self.resolved["climate"]]

    @property
    def regions(self) -> list[str]:
        """Return the names of the regions that this variant's geography lists.

        They do not include `elsewhere`, the name for the cells outside every region.
        """
        return [region["name"] for region in (self.resolved["geography"] or {}).get("regions", ())]

    @property
    def projection(self) -> Projection:
        return self.resolved["world"]["projection"]

    @property
    def labels(self) -> list[str]:
        """Return the labels of the variant's learners."""
        return [learner["label"] for learner in self.learners]

    @property
    def is_contest(self) -> bool:
        """Tell whether several learners compete in this variant.

        They do not if the scenario hands them out by level, as `ladder` does.
        """
        return len(self.learners) > 1 and self.resolved["organisms"]["learners"] != "ladder"

    @property
    def has_tissues(self) -> bool:
        return self.has("tissues")

    @cached_property
    def tissues(self) -> Tissues:
        """Return the variant's section `organisms.tissues`, or its defaults if it has none."""
        return Tissues.model_validate(
            (self.has_tissues and self.resolved["organisms"]["tissues"]) or {}
        )

    @property
    def has_substances(self) -> bool:
        return self.has_tissues and self.tissues.has_substances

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
        """Tell whether the variant's scenario switches on the section `organisms.<key>`."""
        biology = self.resolved["organisms"]
        return bool(biology) and biology[key] is not None


def all_roles(entries: Iterable[StoredVariant]) -> dict[str, str]:
    """Return the colour of every role in some variants, by name, in the order of a table of roles.

    Where two variants give a role different colours, the first one's is used.
    """
    tables = [USUAL_ROLES, *(e.tissues.role_table for e in reversed([*entries]) if e.has_tissues)]
    colours = {name: colour for table in tables for name, colour in table.colours.items()}
    return {name: colours[name] for name in in_table_order(colours)}


def titles(variants: Iterable[tuple[str, str]]) -> dict[tuple[str, str], str]:
    """Map each pair of scenario and variant to a title that tells it from the others."""
    distinct = dict.fromkeys(variants)
    sizes = Counter(scenario for scenario, _ in distinct)

    def title(scenario: str, variant: str) -> str:
        if variant == UNSWEPT and sizes[scenario] == 1:
            return scenario
        return f"{scenario}: {variant}" if len(sizes) > 1 else variant

    return {key: title(*key) for key in distinct}


def find_variant(entries: Sequence[StoredVariant], name: str) -> StoredVariant:
    """Return the variant that a user named, by its title, its name or one of its swept values.

    Refuse a name that does not fit exactly one variant.
    """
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
    """Turn a variant's name or value into a number or lower case, for matching it loosely.

    In this way a user who types `1` finds the variant with the value `1.0`.
    """
    try:
        return float(name)
    except ValueError:
        return name.lower()


def bands_north_to_south(entries: Sequence[StoredVariant]) -> list[str]:
    """Return the name of every band, from north to south.

    Where climates differ, a band is placed by its middle in the first variant that has it.
    """
    middles: dict[str, float] = {}
    for entry in entries:
        above = 0.0
        for band in entry.resolved["climate"]:
            middles.setdefault(band["name"], above + band["share"] / 2)
            above += band["share"]
    return sorted(middles, key=middles.__getitem__)


def all_regions(entries: Sequence[StoredVariant]) -> list[str]:
    names = dict.fromkeys(name for entry in entries for name in entry.regions)
    return [*names, ELSEWHERE] if names else []


def all_labels(entries: Sequence[StoredVariant]) -> list[str]:
    """Return the label of every learner in these variants, each once."""
    return list(dict.fromkeys(label for entry in entries for label in entry.labels))


class SweptKey(NamedTuple):
    """A swept key is a key of the scenario, with the values that it takes across a batch."""

    name: str
    values: list[Any]  # each once. Numbers are sorted.
    is_numeric: bool

    @property
    def is_logarithmic(self) -> bool:
        """Tell whether a swept key's values suit a logarithmic axis.

        They do if they are much more evenly spaced by ratio than by difference.
        """
        if not self.is_numeric or len(self.values) < 3 or self.values[0] <= 0:
            return False
        values = np.array(self.values, float)
        return bool(_unevenness(np.log(values)) < _unevenness(values) / 2)


def _unevenness(values: Array) -> float:
    return np.abs((values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))).max()


def as_text(value: Any) -> str:
    """Format a swept value as a scenario would have it, like `true` or `2`."""
    return str(value).lower() if isinstance(value, bool) else str(value).removesuffix(".0")


def as_setting(value: Any) -> str:
    """Format the value that was sampled for a scenario key, to four significant digits.

    NaN, which stands for a variant that lacks the key, gives empty text.
    """
    if not isinstance(value, float):
        return as_text(value)
    return "" if np.isnan(value) else f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def varied_keys(entries: Sequence[StoredVariant]) -> list[SweptKey]:
    """Return the swept scenario keys that take two values or more among these variants.

    A variant, such as a control, may lack a key. A key that holds a whole section of the scenario
    is left out if a key within it varies too, since the section's values only repeat that key's.
    So is `seed`, whose values only give more replicates.
    """
    keys = []
    for name in {name: None for entry in entries for name in entry.values}:
        values = list({entry.values.get(name): None for entry in entries})
        values = [value for value in values if value is not None]
        is_numeric = all(type(value) in (int, float) for value in values)
        if len(values) > 1 and name != "seed":
            keys.append(SweptKey(name, sorted(values) if is_numeric else values, is_numeric))
    return [key for key in keys if not any(each.name.startswith(f"{key.name}.") for each in keys)]


def in_order_of_values(
    entries: Sequence[StoredVariant], skipping: Sequence[str] = ()
) -> list[StoredVariant]:
    """Sort variants by their swept values, with numbers rising and text in the batch's order.

    The keys in `skipping` are not sorted by. Each scenario's variants stay together, and those of a
    sample keep their order, as they are numbered.
    """
    keys = [] if is_sample(entries) else [k for k in varied_keys(entries) if k.name not in skipping]
    ranks = {key.name: {value: n for n, value in enumerate(key.values)} for key in keys}
    scenarios = list(dict.fromkeys(entry.scenario for entry in entries))

    def place(entry: StoredVariant) -> list[int]:
        own = (rank.get(entry.values.get(name), len(rank)) for name, rank in ranks.items())
        return [scenarios.index(entry.scenario), *own]

    return sorted(entries, key=place)


def with_seeds_pooled(entries: Sequence[StoredVariant]) -> list[StoredVariant]:
    """Join the variants that differ only in their seeds, since they are replicates of one.

    A seed that two of them have gives the same run twice, so it is kept only once.
    """
    alike: dict[object, list[StoredVariant]] = {}
    for entry in entries:
        values = {name: value for name, value in entry.values.items() if name != "seed"}
        keys = [entry.scenario, values, entry.resolved | {"seed": 0}, entry.files, entry.starts]
        same = json.dumps(keys, sort_keys=True) if "seed" in entry.values else entry.key
        alike.setdefault(same, []).append(entry)
    return [_joined(group) if len(group) > 1 else group[0] for group in alike.values()]


def _joined(group: Sequence[StoredVariant]) -> StoredVariant:
    runs = {e.resolved["seed"] + k: run for e in reversed(group) for k, run in enumerate(e.runs)}
    return replace(
        group[0],
        variant=" + ".join(entry.variant for entry in group),
        values=group[0].values | {"seed": None},
        runs=[runs[seed] for seed in sorted(runs)],
    )


def find_key(keys: Sequence[SweptKey], name: str) -> SweptKey:
    """Return the swept scenario key that a user named, in full or by an unambiguous ending."""
    short = short_keys(key.name for key in keys)
    for key in keys:
        if f".{key.name}".endswith(f".{name.lower()}") and len(name) >= len(short[key.name]):
            return key
    raise InputError(f'"{name}" does not name one key that varies. Choose from: {listing(short)}.')


def is_sample(entries: Sequence[StoredVariant]) -> bool:
    """Tell whether these variants were all made by sampling the keys of one scenario."""
    one_scenario = len({entry.scenario for entry in entries}) == 1
    return one_scenario and all(is_sampled(entry.variant) for entry in entries)


def duels(entries: Sequence[StoredVariant]) -> list[StoredVariant]:
    """Return the variants in which exactly two learners compete."""
    return [entry for entry in entries if entry.is_contest and len(entry.learners) == 2]


def why_not_a_sweep(entries: Sequence[StoredVariant]) -> str | None:
    """Return the reason why these variants are not a sweep, or None if they are."""
    if varied_keys(entries):
        return None
    return (
        f"no key varies{' but the seed' * any('seed' in entry.values for entry in entries)}. "
        "Sweep one, like {organisms.mutation: {from: 0.01, to: 0.3, n: 5}}."
    )


def why_not_a_sample(entries: Sequence[StoredVariant]) -> str | None:
    """Return why these variants cannot show which settings matter, or None if they can.

    They must come from sampling numeric keys of one scenario, with enough samples for those keys.
    """
    keys = varied_keys(entries)
    if not is_sample(entries) or not keys or not all(key.is_numeric for key in keys):
        return "this figure needs one scenario with a `sample` of some keys."
    if len(entries) < (fewest := SAMPLES_PER_KEY * (len(keys) + 1)):
        return f"these keys take {fewest} samples or more, and it has {len(entries)}. Raise `n`."
    return None


def why_not_pairs(entries: Sequence[StoredVariant]) -> str | None:
    """Return why learners cannot be ranked from these variants, or None if they can.

    A ranking needs contests of two learners, which link three learners or more.
    """
    pairs = [set(entry.labels) for entry in duels(entries)]
    labels = set[str]().union(*pairs)
    if len(labels) < 3:
        return (
            "this figure needs arenas of two, among three learners or more. Sweep "
            "{organisms.learners: {pairs: [bayes, rules, greedy]}}."
        )
    linked = set(pairs[0])
    while more := [pair for pair in pairs if pair & linked and not pair <= linked]:
        linked.update(*more)
    if apart := labels - linked:
        return f"no chain of arenas links {min(linked)} with {min(apart)}. Add one that does."
    return None


def why_not_trials(entries: Sequence[StoredVariant]) -> str | None:
    """Return the reason why these variants hold no trial, or None if they hold one."""
    if not any(entry.is_trial for entry in entries):
        return "no variant has `organisms.reference`, which makes it a trial."
    return None


def why_no_reversals(entries: Sequence[StoredVariant]) -> str | None:
    """Return the reason why no trial here has a reversal of its food, or None if one has."""
    if not any(entry.is_trial and reversals(entry) for entry in entries):
        return "no trial's food has changed places. Set `organisms.food.reversal`."
    return None


def reversals(entry: StoredVariant) -> range:
    """Return the steps at which food and poison change places in a variant's runs."""
    every = (entry.resolved["organisms"]["food"] or {}).get("reversal", 0)
    return range(every, entry.resolved["steps"], every) if every else range(0)
