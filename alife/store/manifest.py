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

    def keeps(self, step: int) -> bool:
        """Whether its checkpoint at this step stays when the next is written."""
        keys = self.scenario["checkpoint"]
        return keys.get("keep", False) and step > 0 and step % keys["every"] == 0


def planned_runs(manifest: Mapping[str, Any]) -> dict[str, Planned]:
    planned = {}
    for entry in manifest["variants"]:
        scenario = entry["resolved"]
        origin = origin_of(manifest.get("id"), scenario)
        for k, run in enumerate(entry["runs"]):
            files = entry["files"] | start_of(entry.get("starts"), k)
            planned[run] = Planned(
                run, key_of(entry), k, scenario["seed"] + k, origin, scenario, files
            )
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
    wanted = lasting(planned.scenario) | {"seed": planned.seed}
    return isinstance(scenario, dict) and lasting(scenario) == wanted


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
