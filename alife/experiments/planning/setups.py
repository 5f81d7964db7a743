"""Check the variants of a batch, gather the files that they need, and list their runs.

A *setup* is one variant together with its files.
"""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any
from unicodedata import normalize

import pyarrow as pa

from alife.errors import InputError
from alife.experiments.planning.early_errors import check_variant
from alife.extensions.fingerprints import changed_names
from alife.extensions.packing import PackedClasses, pack
from alife.logs.tables import LOG_TABLES, RUNS
from alife.scenario.design.sweep import MAX_RUNS, UNSWEPT, Variant, variants
from alife.scenario.keys.code import is_own
from alife.scenario.keys.invaders import code_named_in, learners_of
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.memory import check_memory
from alife.scenario.reading.named_files import relocate_files
from alife.store.files import is_a_device, read_file
from alife.store.growth import FolderPlan
from alife.store.layout import START, is_reserved
from alife.store.manifest import Key, fingerprint, start_of


@dataclass(frozen=True)
class Setup:
    """A setup holds one variant of a scenario with its files, ready to be stored or sent."""

    variant: str
    values: dict[str, Any]  # of the swept keys
    scenario: Scenario
    document: dict[str, Any]  # the scenario, naming its files by the keys of `files`
    files: dict[str, bytes]
    starts: bytes | list[bytes] | None  # the checkpoints that `start.from` names
    classes: PackedClasses  # the user's
    is_chosen: bool = True  # if not, `--variant` leaves its runs as they are

    @cached_property
    def genes(self) -> tuple[str, ...]:
        """Return the names of the gene columns that this variant can log in the table `lives`.

        This imports Numba.
        """
        from alife.world.own_code import gene_columns

        return gene_columns(self.scenario)

    @property
    def key(self) -> Key:
        return self.scenario.name, self.variant

    def runs(self) -> list["Run"]:
        """Return a run for each replicate of this variant.

        A run's name depends on nothing else in the batch, so the batch can grow.
        """
        name = self.scenario.name
        stem = slug(name)
        if stem != name or self.variant != UNSWEPT:
            stem += "-" + hashlib.sha256(f"{name}\n{self.variant}".encode()).hexdigest()[:10]
        return [Run(f"{stem}-r{k}", self, k) for k in range(self.scenario.replicates)]


@dataclass(frozen=True)
class Run:
    """A run is one replicate of one variant, with a name and a seed of its own."""

    name: str
    setup: Setup
    replicate: int

    @property
    def seed(self) -> int:
        return self.setup.scenario.seed + self.replicate

    @property
    def first_step(self) -> int:
        return self.setup.scenario.start.step

    @property
    def steps(self) -> int:
        return self.setup.scenario.steps

    @property
    def files(self) -> dict[str, bytes]:
        return self.setup.files | start_of(self.setup.starts, self.replicate)

    @property
    def document(self) -> dict[str, Any]:
        """Return this run's scenario as a dict, with the run's own seed and one replicate."""
        return self.setup.document | {"seed": self.seed, "replicates": 1}


def slug(name: str) -> str:
    """Turn a scenario's name into one that is safe in a file name on any system.

    It never starts with `_`, since Parquet readers skip such files.
    """
    return re.sub(r"[^a-z0-9_]+", "-", name.lower())[:40].strip("-_") or "run"


def default_folder(scenarios: Sequence[Scenario]) -> Path:
    """Return the folder under `runs/` that these scenarios go to when there is no `--out`."""
    name = "+".join(re.sub(r"[^\w-]+", "-", each.name).strip("-") or "run" for each in scenarios)
    return Path("runs", f"{name}-runs" if is_a_device(name) else name[:100])


def plan(scenarios: Sequence[Scenario], runs_here: bool = True) -> list[Setup]:
    """Check every variant of these scenarios, and return each with the files that it needs.

    `runs_here` says that they will run on this machine, so a world that is too large for its memory
    is refused.
    """
    return set_up(variants_of(scenarios), runs_here)


def variants_of(scenarios: Sequence[Scenario]) -> list[Variant]:
    """Return the variants of all these scenarios, and refuse two scenarios of one name."""
    names = [scenario.name for scenario in scenarios]
    for name in names:
        if names.count(name) > 1:
            raise InputError(f'two scenarios are named "{name}". Give each its own `name`.')
    return [variant for scenario in scenarios for variant in variants(scenario)]


def set_up(wanted: Sequence[Variant], runs_here: bool) -> list[Setup]:
    """Check each of these variants, and return it as a Setup, with the files that it names."""
    if sum(variant.scenario.replicates for variant in wanted) > MAX_RUNS:
        raise InputError(f"a batch takes at most {MAX_RUNS:,} runs. Split it.")
    setups, contents, fitted = [], dict[str, bytes](), set[object]()
    packed = cache(pack)
    for variant in wanted:
        if runs_here:
            check_memory(variant.scenario)
        if variant.scenario.start.needs_replay:
            from alife.world.replay import with_checkpoints  # which loads the kernels

            variant = variant._replace(scenario=with_checkpoints(variant.scenario))
        check_variant(variant, fitted)
        if variant.scenario.files or any(map(is_own, code_named_in(variant.scenario))):
            from alife.world.own_code import with_data_files

            variant = variant._replace(scenario=with_data_files(variant.scenario))
        starts = _starts(variant.scenario, contents)
        classes = packed(tuple(filter(is_own, code_named_in(variant.scenario))))
        setups.append(Setup(*variant, *portable(variant.scenario, contents), starts, classes))
    return setups


def folder_plan(setups: Sequence[Setup], is_search: bool = False) -> FolderPlan:
    """Describe what a run folder must hold for these variants, to check and write it by.

    That is each variant's entry in `batch.json`, the user's files and classes, and the tables.
    """
    files: dict[str, bytes] = {}

    def keep(content: bytes) -> str:
        files[key := fingerprint(content)] = content
        return key

    entries = [_entry(setup, keep) for setup in setups]
    classes = {setup.key: setup.classes.fingerprints for setup in setups}
    row = RUNS.schema.insert(0, pa.field("run", pa.string()))
    return FolderPlan(entries, files, classes, changed_names, tuple(LOG_TABLES), row, is_search)


def _entry(setup: Setup, keep: Callable[[bytes], str]) -> dict[str, Any]:
    """Return the entry that describes one variant in a run folder's manifest, `batch.json`.

    `keep` is a function that stores a file's bytes, and returns the hash by which the entry refers
    to them.
    """
    entry = {
        "scenario": setup.scenario.name,
        "variant": setup.variant,
        "values": setup.values,
        "runs": [run.name for run in setup.runs()],
        "learners": [
            {"label": rival.label, "name": rival.name, "learning": rival.learning}
            for rival in learners_of(setup.scenario)
        ],
        "files": {name: keep(content) for name, content in setup.files.items()},
        "resolved": setup.document,
    }
    if (starts := setup.starts) is not None:
        entry["starts"] = list(map(keep, starts)) if isinstance(starts, list) else keep(starts)
    return entry


def _read_once(path: str, contents: dict[str, bytes]) -> bytes:
    """Return a file's bytes, reading each file only once so that variants share a copy.

    `contents` is the cache, by path.
    """
    if path not in contents:
        contents[path] = read_file(Path(path))
    return contents[path]


def _starts(scenario: Scenario, contents: dict[str, bytes]) -> bytes | list[bytes] | None:
    paths = scenario.start.from_
    if isinstance(paths, tuple):
        return [_read_once(path, contents) for path in paths[: scenario.replicates]]
    return None if paths is None else _read_once(paths, contents)


def portable(
    scenario: Scenario, contents: dict[str, bytes], document: dict[str, Any] | None = None
) -> tuple[dict[str, Any], dict[str, bytes]]:
    """Return a scenario as a dict that can be used on any machine, and the files that it needs.

    The dict has bare file names in place of paths, and the files' bytes are given by those names.
    It has no sweep or search, unless the keys are given as a `document` that does.
    """
    files: dict[str, bytes] = {}

    def attach(path: str) -> str:
        name, content = Path(path).name, _read_once(path, contents)
        while is_reserved(name) or (files.get(name) != content and _is_taken(name, files)):
            name = f"_{name}"
        files[name] = content
        return name

    document = document or scenario.model_dump(mode="json", exclude=DESIGN_KEYS)
    if document["start"]["from"]:
        document["start"]["from"] = START  # which each run has its own of
    return relocate_files(document, lambda path: path if path == START else attach(path)), files


def _is_taken(name: str, names: Iterable[str]) -> bool:
    """Say whether `name` equals one of `names` apart from case, or names a device on Windows."""
    return _as_a_disk_sees(name) in map(_as_a_disk_sees, names) or is_a_device(name)


def _as_a_disk_sees(name: str) -> str:
    return normalize("NFD", name).casefold()
