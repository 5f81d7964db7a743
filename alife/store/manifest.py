"""The manifest, `batch.json`, says what runs a folder is meant to hold.

It also gives the version of the laws that they were made under. No step is taken in a folder of
another version, since that would join two models in one run.
"""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ruamel.yaml import YAML, YAMLError

from alife.errors import CannotReplayError
from alife.store import formats
from alife.store.layout import START, FolderLayout
from alife.terminal import quote

# The keys of a scenario that a later batch in the same folder may raise, and may change freely.
MAY_RISE = ("steps", "replicates")
MAY_CHANGE = ("description", "parameters", "formulas")  # a run goes by the numbers that they gave

# The releases before the laws had a version, by the format that each wrote.
_COMMITS = {1: "dd23aba", 2: "615db0a", 3: "5b90965"}

Manifest = dict[str, Any]
Key = tuple[str, str]  # the names of a scenario and of its variant


class PlannedRun(NamedTuple):
    """A planned run holds all that a run folder's manifest, `batch.json`, says of one run."""

    run: str
    variant: Key
    replicate: int
    seed: int
    origin: str  # see `origin_of`
    scenario: dict[str, Any]  # of its variant, resolved
    files: dict[str, str]  # the fingerprints of the user's files
    as_stored: dict[str, Any]  # the scenario in the format of its folder
    laws: int  # the version of the laws that its folder was made under

    def keeps(self, step: int) -> bool:
        """Say whether a run keeps its checkpoint of this step, and does not just overwrite it."""
        keys = self.scenario["checkpoint"]
        return keys.get("keep", False) and step > 0 and step % keys["every"] == 0


def planned_runs(manifest: Mapping[str, Any]) -> dict[str, PlannedRun]:
    """Return every run that a run folder's manifest lists, by the run's name."""
    planned = {}
    entries = manifest["variants"]
    all_stored = manifest.get("as_stored") or [entry["resolved"] for entry in entries]
    for entry, as_stored in zip(entries, all_stored, strict=True):
        scenario, origin = entry["resolved"], origin_of(manifest.get("id"), as_stored)
        for k, run in enumerate(entry["runs"]):
            files = entry["files"] | start_of(entry.get("starts"), k)
            seed = scenario["seed"] + k
            planned[run] = PlannedRun(
                run, key_of(entry), k, seed, origin, scenario, files, as_stored, manifest["laws"]
            )
    return planned


def key_of(entry: Mapping[str, Any]) -> Key:
    """Return the scenario's name and the variant's name, from an entry of `batch.json`."""
    return entry["scenario"], entry["variant"]


def start_of(starts: Any, replicate: int) -> dict[str, Any]:
    """Return the checkpoint from which one replicate branches, as `{"start.npz": checkpoint}`.

    `starts` is a list with a checkpoint for each replicate, or one for all. If it is None the run
    is no branch, and the result is `{}`.
    """
    if starts is None:
        return {}
    return {START: starts[replicate] if isinstance(starts, list) else starts}


def origin_of(batch: str | None, scenario: Mapping[str, Any]) -> str:
    """Return a hash of a batch's id and a scenario, which tells its runs from another batch's.

    The hash does not change when steps or replicates are added, or the description is edited.
    """
    return fingerprint(json.dumps([batch, _fixed_keys(scenario)], sort_keys=True).encode())[:16]


def _fixed_keys(scenario: Mapping[str, Any]) -> dict[str, Any]:
    """Return a scenario without `steps` and the other keys that may change when it is extended."""
    return {key: value for key, value in scenario.items() if key not in MAY_RISE + MAY_CHANGE}


def is_scenario_of(planned: PlannedRun, text: bytes) -> bool:
    """Say whether some YAML text is the scenario that a run folder's manifest gives a run.

    It may be in the folder's format or the current one. Steps, replicates and the description are
    not compared.
    """
    try:
        scenario = YAML(typ="safe", pure=True).load(text)
    except YAMLError:
        return False
    forms = (planned.scenario, planned.as_stored)
    wanted = [_fixed_keys(each) | {"seed": planned.seed} for each in forms]
    return isinstance(scenario, dict) and _fixed_keys(scenario) in wanted


def fingerprint(content: bytes) -> str:
    """Return the SHA-256 of a user's file, by which a run folder's manifest refers to it."""
    return hashlib.sha256(content).hexdigest()


def has_other_laws(manifest: Manifest) -> bool:
    """Say whether a folder was made under another version of the laws than this alife has."""
    return manifest["laws"] != formats.LAWS_VERSION


def maker_of(manifest: Manifest) -> str:
    """Name the release that made a folder, such as "alife 0.1.0 (commit dd23aba)"."""
    commit = _COMMITS.get(manifest["format"])
    return f"alife {manifest.get('alife')}" + (f" (commit {commit})" if commit else "")


def other_laws_error(layout: FolderLayout, manifest: Manifest, action: str) -> CannotReplayError:
    """Return the error for a run folder that was made under another version of the model's laws.

    `action` is what cannot be done to the folder, such as "replayed".
    """
    folder = quote(f"{layout.root.as_posix()}/")
    variant = " and `start.variant`" * (len(manifest["variants"]) > 1)
    return CannotReplayError(
        f"{layout.root} cannot be {action} here. It was made under version {manifest['laws']} of "
        f"the laws, and this alife has version {formats.LAWS_VERSION}, which gives other numbers. "
        "You can:\n"
        f"  branch from it, with `start.from: {folder}`{variant} in a scenario with more `steps`\n"
        f"  run it afresh: {layout.command} --out NEW\n"
        f"  or install the version that made it, {maker_of(manifest)}."
    )
