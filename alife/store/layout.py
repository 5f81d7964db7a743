"""Where things are in a run folder.

A file's *name* is its path within the folder, with forward slashes on every system.
"""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from alife.errors import InputError
from alife.files.disk import DamageError, damaged, read_file
from alife.files.formats import check_format, migrate_manifest
from alife.files.shell import quote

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
    """In a run's state, under `checkpoint.keep`."""
    return f"checkpoint.{step:010d}.npz"


def is_reserved(file: str) -> bool:
    """Whether a user's file of this name would be taken for a run's own."""
    is_checkpoint = re.fullmatch(r"checkpoint(\.[0-9]+)?\.npz", file.lower())
    return bool(is_checkpoint) or file.lower() in (SCENARIO, FIELD, START)


def staged_name(name: str) -> str:
    """Where the next version of a run's state waits while it is being committed."""
    folder, _, file = name.rpartition("/")
    return f"{folder}/.{file}.next"


def is_state(name: str) -> bool:
    return name.startswith(f"{STATE}/")


def table_of(part: str) -> str:
    return part.partition("/")[0]


def run_of(name: str) -> str | None:
    """The run of a part, or None if parts are not named like this."""
    return match[1] if (match := _PART.fullmatch(name)) else None


def first_step_of(part: str) -> int:
    return int(part.split(".")[-2])


@dataclass(frozen=True)
class Layout:
    root: Path

    @property
    def manifest(self) -> Path:
        return self.root / MANIFEST

    @property
    def spare_manifest(self) -> Path:
        return self.root / ".spare" / "manifest.json"

    def spare_copy(self, file: str, fingerprint: str) -> Path:
        """Of a user's file. These and the manifest are all that no run can make again."""
        return self.root / ".spare" / fingerprint[:16] / file

    @property
    def figures(self) -> Path:
        return self.root / "figures"

    @property
    def set_aside(self) -> Path:
        return self.root / "set-aside"

    @property
    def is_batch(self) -> bool:
        """Whether anything shows that a batch was run here."""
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
        """Those that a glob would take for the table's."""
        try:
            files = os.listdir(self.root / table)  # noqa: PTH208 (a Path for each is slow)
        except (FileNotFoundError, NotADirectoryError):
            return []
        return [f"{table}/{f}" for f in files if f.endswith(".parquet") and f[0] != "."]

    @property
    def command(self) -> str:
        """It mends the folder. The slash keeps it from meaning a scenario of the same name."""
        return f"alife run {quote(f'{self.root.as_posix()}/')}"

    def read_manifest(self) -> dict[str, Any]:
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
    return manifest


def _is_variant(entry: object) -> bool:
    kinds = {"scenario": str, "variant": str, "runs": list, "learners": list}
    kinds |= dict.fromkeys(("values", "files", "resolved"), dict)
    return (
        isinstance(entry, dict)
        and all(isinstance(entry.get(key), kind) for key, kind in kinds.items())
        and all(isinstance(entry["resolved"].get(key), int) for key in ("steps", "seed"))
    )
