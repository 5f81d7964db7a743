"""The manifest, `batch.json`: which runs a folder is meant to hold."""

import hashlib
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from alife.store.layout import START

MAY_RISE = ("steps", "replicates")

MAY_CHANGE = ("description",)

Manifest = dict[str, Any]
Key = tuple[str, str]  # the names of a scenario and of its variant


class Planned(NamedTuple):
    """What the manifest says of a run."""

    run: str
    variant: Key
    replicate: int
    seed: int
    origin: str
    scenario: dict[str, Any]  # of its variant, resolved
    files: dict[str, str]  # the fingerprints of the user's files
    as_stored: dict[str, Any]  # the scenario in the format of its folder

    def keeps(self, step: int) -> bool:
        """Whether its checkpoint at this step stays when the next is written."""
        keys = self.scenario["checkpoint"]
        return keys.get("keep", False) and step > 0 and step % keys["every"] == 0


def planned_runs(manifest: Mapping[str, Any]) -> dict[str, Planned]:
    planned = {}
    entries = manifest["variants"]
    all_stored = manifest.get("as_stored") or [entry["resolved"] for entry in entries]
    for entry, as_stored in zip(entries, all_stored, strict=True):
        scenario, origin = entry["resolved"], origin_of(manifest.get("id"), as_stored)
        for k, run in enumerate(entry["runs"]):
            files = entry["files"] | start_of(entry.get("starts"), k)
            seed = scenario["seed"] + k
            planned[run] = Planned(run, key_of(entry), k, seed, origin, scenario, files, as_stored)
    return planned


def key_of(entry: Mapping[str, Any]) -> Key:
    return entry["scenario"], entry["variant"]


def start_of(starts: Any, replicate: int) -> dict[str, Any]:
    """By its name, a replicate's start. A branch has a list with one for each, or one for all."""
    if starts is None:
        return {}
    return {START: starts[replicate] if isinstance(starts, list) else starts}


def origin_of(batch: str | None, scenario: Mapping[str, Any]) -> str:
    """Tells one batch's runs from another's of the same name, and stays as the batch grows."""
    return fingerprint(json.dumps([batch, lasting(scenario)], sort_keys=True).encode())[:16]


def lasting(scenario: Mapping[str, Any]) -> dict[str, Any]:
    """The keys that never change in one folder."""
    return {key: value for key, value in scenario.items() if key not in MAY_RISE + MAY_CHANGE}


def is_scenario_of(planned: Planned, scenario: object) -> bool:
    """Say whether this is the run's scenario, as it was stored or as it reads today."""
    forms = (planned.scenario, planned.as_stored)
    wanted = [lasting(each) | {"seed": planned.seed} for each in forms]
    return isinstance(scenario, dict) and lasting(scenario) in wanted


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
