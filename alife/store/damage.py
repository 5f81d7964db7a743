"""Check files against their checksums, and describe any damage to the user."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from alife.store.files import DamageError
from alife.store.layout import FolderLayout, is_state, table_of
from alife.store.manifest import Manifest, has_other_laws, maker_of

MAX_SHOWN = 8

MISSING, EMPTY, UNREADABLE = "is missing", "is empty", "is truncated or damaged"
FOREIGN = "is not the file that this run wrote"

# A file's size in bytes and its CRC-32. Older records have a third entry, which is not read.
Checksum = tuple[int, int]


class Damage(NamedTuple):
    """A Damage names one file of a run folder, and says what is wrong with it."""

    run: str | None  # None if the file belongs to no run
    name: str  # the file's path within the folder
    problem: str  # the end of a sentence, such as "is missing"
    is_stray: bool = False  # the file has no place here, so moving it away is enough

    def __str__(self) -> str:
        table = [] if is_state(self.name) else [f"table {table_of(self.name)}"]
        where = ", ".join([*table, *([f"run {self.run}"] if self.run else [])])
        return f"{where}: {self.name} {self.problem}"


def checksum_of(content: bytes) -> Checksum:
    return len(content), zlib.crc32(content)


def checksum_problem(content: bytes | None, checksum: Checksum) -> str | None:
    """Say how a file's content fails its checksum, or return None if it passes.

    `content` is None for a file that is missing.
    """
    if content is not None and len(content) == checksum[0]:
        return None if zlib.crc32(content) == checksum[1] else FOREIGN
    return size_problem(None if content is None else len(content), checksum[0])


def size_problem(size: int | None, written: int) -> str:
    """Say whether a file whose size has changed is missing, empty, cut short or another file."""
    if not size:
        return MISSING if size is None else EMPTY
    return f"is cut short, or {FOREIGN}" if size < written else FOREIGN


def damage_error(layout: FolderLayout, manifest: Manifest, damage: Sequence[Damage]) -> DamageError:
    """Return the error that lists a folder's damaged files and says how to mend it."""
    lines = [*map(str, damage[:MAX_SHOWN])]
    if len(damage) > MAX_SHOWN:
        lines.append(f"and {len(damage) - MAX_SHOWN:,} more")
    listed = "".join(f"\n  {line}" for line in lines)
    advice = f"Mend it with: {layout.command}"
    if has_other_laws(manifest) and not all(each.is_stray for each in damage):
        advice = (
            "It was made under other laws, so this alife cannot mend it. Restore those files from "
            f"a copy, go back to {maker_of(manifest)}, or run it afresh: {layout.command} --out NEW"
        )
    return DamageError(f"{layout.root} is damaged:{listed}\n{advice}")
