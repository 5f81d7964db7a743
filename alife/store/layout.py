"""Name the files in a run folder, and read its manifest.

A file's *name* is its path within the folder, with forward slashes on every system. A run's *state*
is its subfolder of `state/`, with its scenario, its checkpoints and its field.
"""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alife.errors import InputError
from alife.store.files import DamageError, damaged, read_file
from alife.store.formats import check_format, migrate_manifest
from alife.terminal import quote

MANIFEST, STATUSES, STATE = "batch.json", "runs", "state"
SCENARIO, CHECKPOINT, FIELD = "scenario.yaml", "checkpoint.npz", "field.npz"
START = "start.npz"  # a branch's own copy of the checkpoint that it goes on from

WAITING, UNFINISHED, FINISHED, FAILED = "waiting", "unfinished", "finished", "failed"

_PART = re.compile(r"[^/]+/([^.]+)\.([0-9]{10,})\.parquet")


def status_name(run: str) -> str:
    return f"{STATUSES}/{run}.parquet"


def part_name(table: str, run: str, first_step: int) -> str:
    return f"{table}/{run}.{first_step:010d}.parquet"


def state_name(run: str, file: str) -> str:
    return f"{STATE}/{run}/{file}"


def kept_file(step: int) -> str:
    """Return the file name under which `checkpoint.keep` keeps the checkpoint of this step."""
    return f"checkpoint.{step:010d}.npz"


def is_reserved(file: str) -> bool:
    """Say whether a file name is one that alife uses in a run's state, such as `field.npz`."""
    is_checkpoint = re.fullmatch(r"checkpoint(\.[0-9]+)?\.npz", file.lower())
    return bool(is_checkpoint) or file.lower() in (SCENARIO, FIELD, START)


def staged_name(name: str) -> str:
    """Return the temporary name of a run's file, such as its checkpoint, until it is committed."""
    folder, _, file = name.rpartition("/")
    return f"{folder}/.{file}.next"


def is_state(name: str) -> bool:
    return name.startswith(f"{STATE}/")


def table_of(part: str) -> str:
    return part.partition("/")[0]


def run_of(name: str) -> str | None:
    """Return the run that wrote one of a table's Parquet files, going by the file's name.

    Return None if the name is not of that form.
    """
    return match[1] if (match := _PART.fullmatch(name)) else None


def first_step_of(part: str) -> int:
    return int(part.split(".")[-2])


@dataclass(frozen=True)
class FolderLayout:
    """A layout gives the paths within one run folder, which need not exist yet."""

    root: Path

    @property
    def manifest(self) -> Path:
        return self.root / MANIFEST

    @property
    def spare_manifest(self) -> Path:
        return self.root / ".spare" / "manifest.json"

    def spare_copy(self, file: str, fingerprint: str) -> Path:
        """Return where a run folder keeps its backup of a user's file, such as a map.

        Such a file needs one, since running again could not restore it.
        """
        return self.root / ".spare" / fingerprint[:16] / file

    @property
    def question(self) -> Path:
        """Return the subfolder that holds the scenario of a batch that chooses its own runs."""
        return self.root / "question"

    @property
    def answer(self) -> Path:
        return self.root / "answer.json"

    @property
    def best(self) -> Path:
        """Return the subfolder that holds the scenario that won a search."""
        return self.root / "best"

    @property
    def figures(self) -> Path:
        return self.root / "figures"

    @property
    def set_aside(self) -> Path:
        return self.root / "set-aside"

    @property
    def is_batch(self) -> bool:
        """Say whether a folder looks like a run folder, even a damaged one.

        It must have a manifest, a spare manifest or a subfolder `state`.
        """
        has_manifest = self.manifest.is_file() or self.spare_manifest.is_file()
        return has_manifest or (self.root / STATE).is_dir()

    def state(self, run: str) -> Path:
        return self.root / STATE / run

    def scenario(self, run: str) -> Path:
        return self.state(run) / SCENARIO

    def checkpoint(self, run: str) -> Path:
        return self.state(run) / CHECKPOINT

    def field(self, run: str) -> Path:
        return self.state(run) / FIELD

    def names_in(self, table: str) -> list[str]:
        """Return the names of the Parquet files in a table's subfolder, less any hidden ones."""
        try:
            files = os.listdir(self.root / table)  # noqa: PTH208 (a Path for each is slow)
        except (FileNotFoundError, NotADirectoryError):
            return []
        return [f"{table}/{f}" for f in files if f.endswith(".parquet") and f[0] != "."]

    @property
    def command(self) -> str:
        """Return the shell command that finishes this run folder's runs and mends its damage.

        The slash after the path keeps the folder from being taken for a scenario of the same name.
        """
        return f"alife run {quote(f'{self.root.as_posix()}/')}"

    def read_manifest(self) -> dict[str, Any]:
        """Return the run folder's manifest, or raise an error that says how to restore it."""
        if self.manifest.is_file():
            try:
                return read_manifest(self.manifest)
            except DamageError as error:
                problem = str(error)
        elif self.is_batch:
            problem = f"{self.manifest} is missing."
        else:
            raise InputError(
                f"{self.root} is not a run folder: it has no {self.manifest.name}. "
                "Give the folder that `alife run` wrote, such as runs/earth."
            )
        try:
            read_manifest(self.spare_manifest)
        except InputError:
            command = f"alife run SCENARIO --out {quote(str(self.root))}"
            raise DamageError(
                f"{problem} Mend it with the scenario that made it: {command}"
            ) from None
        raise DamageError(f"{problem} Mend it with: {self.command}")


def read_manifest(path: Path) -> dict[str, Any]:
    """Read a run folder's manifest, `batch.json`, and upgrade it to the current format.

    Refuse one that is damaged, or was written in a newer format.
    """
    content = read_file(path)
    try:
        manifest: dict[str, Any] = json.loads(content)
        version, maker = manifest["format"], manifest.get("alife")
    except (ValueError, KeyError, TypeError):
        raise damaged(path) from None
    check_format(version, maker, path)
    variants = manifest.get("variants")
    if not variants or not isinstance(variants, list) or not all(map(_is_variant, variants)):
        raise damaged(path)
    try:
        manifest = migrate_manifest(manifest)
    except (KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    if not isinstance(manifest.get("laws"), int):
        raise damaged(path)
    if "versions" in manifest and not _is_record_of_versions(manifest["versions"]):
        raise damaged(path)
    return manifest


def _is_record_of_versions(record: object) -> bool:
    """Say whether the `versions` in `batch.json` are two lists of mappings, as they must be."""
    return isinstance(record, dict) and all(
        isinstance(sets, list) and all(isinstance(each, dict) for each in sets)
        for sets in map(record.get, ("runs", "batch"))
    )


def _is_variant(entry: object) -> bool:
    """Say whether an entry of `batch.json` has the keys and types that a variant must have."""
    kinds = {"scenario": str, "variant": str, "runs": list, "learners": list}
    kinds |= dict.fromkeys(("values", "files", "resolved"), dict)
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(key), kind) for key, kind in kinds.items())
        and all(isinstance(entry["resolved"].get(key), int) for key in ("steps", "seed"))
    )
