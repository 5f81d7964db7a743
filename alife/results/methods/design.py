"""Say which runs a batch made: its sweep, sample or search, and their steps, seeds and fates."""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any

from ruamel.yaml import YAML, YAMLError

from alife.results.answer import read_answer
from alife.results.methods.wording import as_written, joined, quoted, seeds_in_words
from alife.results.reading.names import counted
from alife.results.reading.reader import Reader
from alife.results.reading.variants import (
    StoredVariant,
    SweptKey,
    as_setting,
    is_sample,
    varied_keys,
)
from alife.scenario.design.targets import FILTERS
from alife.store.files import damaged, read_if_there
from alife.store.layout import FAILED, FINISHED, SCENARIO

MAX_VALUES = 8  # of a swept key, that are listed
MAX_KEYS = 12

_OPTIMUM = (
    "The best setting was chosen by a Gaussian process fitted to the searching runs, and each "
    "key's 95% interval spans the peaks of surfaces drawn from it. The best value and its gain "
    "over the scenario's own values were measured on fresh seeds, with Student's intervals, paired "
    "by seed for a difference; a setting that was shown to be worse gave way to the own values."
)
_HOW_FOUND = {
    "maximise": _OPTIMUM,
    "minimise": _OPTIMUM,
    "tune": f"Each learner was tuned separately, with an equal share of the runs. {_OPTIMUM}",
    "threshold": (
        "Many S-shaped curves, from a step to a straight line, were weighed by how well they fit "
        "the fresh runs. The answer is the weighted median of their crossings, and its interval "
        "holds at least the middle 95% of the weight."
    ),
    "match": (
        "A setting's error was the root mean square of the differences between its means and the "
        "targets, each divided by the mean size of its measure's targets if there were several "
        "measures. The answer is the setting with the least expected error under Gaussian "
        "processes fitted to the searching runs, and each key's 95% interval spans the best "
        "matches of surfaces drawn from them. The error was measured on fresh seeds, with an "
        "interval that allows for the part that noise alone adds."
    ),
}


def design_sentences(reader: Reader, entries: Sequence[StoredVariant]) -> Iterator[str]:
    """Yield sentences on the design, steps and seeds of one scenario, given its variants."""
    question = _question(reader)
    if reader.manifest.get("is_search"):
        yield from _search(reader, question)
    else:
        yield from _variants(entries)
    yield from _steps(reader, entries)
    yield _seeds(reader, entries)
    if isinstance(wanted := question.get("replicates"), dict):
        is_at_limit = len(entries[0].runs) >= float(wanted["most"])
        yield (
            f"The number of replicates was not fixed in advance: the rule was to add more until "
            f"the 95% interval of {as_written(wanted['measure'])}{_filters(wanted)} was within "
            f"{wanted['within']} of the mean in every variant, up to a limit of {wanted['most']}"
            f"{', which was reached' * is_at_limit}."
        )


def _question(reader: Reader) -> dict[str, Any]:
    """Return the stored scenario of a batch that chose its own runs. Any other batch gives {}."""
    path = reader.layout.question / SCENARIO
    try:
        document = YAML(typ="safe", pure=True).load(read_if_there(path) or b"{}")
    except YAMLError:
        raise damaged(path) from None
    if not isinstance(document, dict):
        raise damaged(path)
    return document


def _filters(keys: dict[str, Any]) -> str:
    given = [f"{name}: {as_written(keys[name])}" for name in FILTERS if keys.get(name) is not None]
    return f" ({', '.join(given)})" * bool(given)


def _variants(entries: Sequence[StoredVariant]) -> Iterator[str]:
    if len(entries) == 1:
        return
    keys, n = varied_keys(entries), counted(len(entries), "variant")
    if is_sample(entries):
        ranges = (f"{key.name} ranged from {_ends(key)}" for key in keys)
        yield (
            f"A sample of {n} was drawn, in which "
            f"{joined(ranges, MAX_KEYS) or 'only the seed varied'}."
        )
        return
    points = [tuple(entry.values.get(key.name) for key in keys) for entry in entries]
    n_combinations = prod(len(key.values) for key in keys)
    is_full = len(set(points)) == n_combinations and not any(None in each for each in points)
    factors = joined((f"{key.name} ({_values(key)})" for key in keys), MAX_KEYS)
    names = joined((quoted(entry.variant) for entry in entries), MAX_VALUES)
    if not keys:
        yield f"It had {n}: {names}."
    elif is_full and len(keys) == 1:
        yield f"A sweep of {n} varied {factors}."
    elif is_full:
        sizes = " × ".join(str(len(key.values)) for key in keys)
        yield f"A full {sizes} factorial design of {n} crossed {factors}."
    else:
        yield f"Its {n} ({names}) differed in {factors}, but not in every combination."


def _ends(key: SweptKey) -> str:
    return f"{as_setting(key.values[0])} to {as_setting(key.values[-1])}"


def _values(key: SweptKey) -> str:
    if key.is_numeric and len(key.values) > MAX_VALUES:
        return f"{len(key.values):,} values from {_ends(key)}"
    return joined(map(as_written, key.values), MAX_VALUES)


def _search(reader: Reader, question: dict[str, Any]) -> Iterator[str]:
    search = question.get("search") or {}
    aims = {
        "maximise": "the settings that maximise {}",
        "minimise": "the settings that minimise {}",
        "threshold": "the setting at which {} crosses " + as_written(search.get("at")),
        "match": "the settings that match the targets {}",
        "tune": "the best settings of the learners {}",
    }
    aim = next((aims[k].format(as_written(search[k])) for k in aims if k in search), "an answer")
    by = f" by {as_written(search['measure'])}" if search.get("measure") else ""
    over = f", over {as_written(search['keys'])}" if search.get("keys") else ""
    budget = f", with a budget of {search['runs']} runs" if "runs" in search else ""
    yield f"A search looked for {aim}{by}{_filters(search)}{over}{budget}."
    if question.get("sweep"):
        yield f"Each setting was judged by its mean over the sweep {as_written(question['sweep'])}."
    if not reader.layout.answer.is_file():
        yield "The search has not reached its answer."
        return
    answer = read_answer(reader.layout, reader.manifest)
    n_fresh = int(reader.runs["stage"].eq("confirm").sum())
    n_rounds = len({row["round"] for row in answer.trail if not row.get("is_shared")})
    yield (
        f"It measured {answer.words}, and chose each round of runs by the results so far, for "
        f"{counted(n_rounds, 'round')}."
    )
    if n_fresh:
        yield f"Of the runs, {n_fresh:,} were kept to confirm the answer on fresh seeds."
    yield _HOW_FOUND[answer.kind]
    if any(row.get("is_shared") for row in answer.trail):
        yield (
            "Rivals were confirmed together in one world, and each one's gain was over that world "
            "with it alone at its own values."
        )


def _range(numbers: Sequence[int]) -> str:
    low, high = min(numbers), max(numbers)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"


def _steps(reader: Reader, entries: Sequence[StoredVariant]) -> Iterator[str]:
    every = _range([entry.resolved["log"]["every"] for entry in entries])
    logged = f"logged every {'step' if every == '1' else f'{every} steps'}"
    last = [entry.resolved["steps"] for entry in entries]
    by_variant = ", depending on the variant," * (len(set(last)) > 1)
    if not (start := entries[0].resolved["start"])["from"]:
        steps = "1 step" if set(last) == {1} else f"{_range(last)} steps"
        yield f"Runs were set to last {steps}{by_variant} and were {logged}."
        return
    starts = [[e.starts] if isinstance(e.starts, str) else e.starts or [] for e in entries]
    n_worlds = len({each for own in starts for each in own})
    source = "one stored world" if n_worlds == 1 else f"{n_worlds:,} stored worlds"
    begun = [run for entry in entries for run in reader.begun_runs(entry)]
    if header := reader.start_header(begun[0]) if begun else {}:
        source += f" of the scenario {quoted(header['scenario']['name'])}"
        if header["laws"] != reader.manifest["laws"]:
            source += f", made under version {header['laws']} of the laws,"
    yield (
        f"Runs branched from {source} at step {start['step']:,}, with the settings above from "
        f"then on. They were set to end at step {_range(last)}{by_variant} and were {logged}."
    )
    if header.get("ramps"):
        yield "A gradual change by an earlier event was under way at the branching."


def _seeds(reader: Reader, entries: Sequence[StoredVariant]) -> str:
    of_each = [
        tuple(e.resolved["seed"] + k for k, run in enumerate(e.runs) if run in reader.entry_of)
        for e in entries
    ]
    seeds = [seed for own in of_each for seed in own]
    told = seeds_in_words(seeds)
    n, sizes = counted(len(seeds), "run"), _range([*map(len, of_each)])
    if len(entries) == 1 or reader.manifest.get("is_search"):
        return f"There {'was' if len(seeds) == 1 else 'were'} {n}, with {told}."
    each = f"Each variant had {sizes} replicate{'s' * (sizes != '1')} ({n} in all)"
    if len(set(of_each)) == 1:
        return f"{each}, with {told} in every variant."
    shared = "no seed in common" if len(set(seeds)) == len(seeds) else "only some seeds in common"
    return f"{each}, with {told} among them; variants had {shared}."


def fate_sentences(reader: Reader) -> Iterator[str]:
    """Yield sentences on the runs that were not loaded, failed or are unfinished, if any."""
    statuses = reader.runs["status"]
    n_stored = sum(len(entry["runs"]) for entry in reader.manifest["variants"])
    if len(statuses) < n_stored:
        yield f"These runs were chosen from the {n_stored:,} in the run folder."
    n_failed = int((statuses == FAILED).sum())
    n_open = int((statuses != FINISHED).sum()) - n_failed
    fates = [f"{n_failed:,} failed"] * bool(n_failed)
    fates += [f"{n_open:,} had not finished"] * bool(n_open)
    if fates:
        rest = "only finished runs were measured" if reader.finished else "none was measured"
        yield f"Of {counted(len(statuses), 'run')}, {' and '.join(fates)}; {rest}."
