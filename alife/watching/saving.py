"""Writing what is in the window as a pattern or a checkpoint."""

import os
import re
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from alife.errors import InputError
from alife.files.archive import to_archive
from alife.files.disk import as_path, write_atomically
from alife.lab import Pattern, write_pattern
from alife.logs.tables import TABLES
from alife.patterns.files import choose_format
from alife.rules.bounds import split_bounds
from alife.rules.notation import parse_rule, to_text
from alife.store.layout import Layout
from alife.watching.opening import Opened
from alife.world import checkpoint
from alife.world.simulation import Simulation

CHECKPOINT = ".npz"


def file_stem(name: str) -> str:
    """A world's name, made safe for a file."""
    return re.sub(r"[^\w-]+", "-", name)[:60].strip("-") or "world"


def free_name(name: str, suffix: str) -> str:
    """A name that no file in the current folder has."""
    stem = file_stem(name)
    names = chain([f"{stem}{suffix}"], (f"{stem}-{n}{suffix}" for n in count(2)))
    return next(each for each in names if not os.path.lexists(each))


def target(text: str) -> Path:
    """The path that was typed, if it is one that may be written."""
    path = as_path(text.strip())
    if path.suffix.lower() != CHECKPOINT:
        try:
            choose_format(None, path)
        except InputError:
            raise InputError(
                f"End the name with .rle, .cells or .lif for a pattern, or {CHECKPOINT} for a "
                "checkpoint."
            ) from None
    for folder in Path(os.path.realpath(path)).parents:
        is_run = os.path.isfile(Layout(folder.parent).manifest)  # noqa: PTH113 (Path's raises for a long name)
        if is_run and folder.name in ("state", *TABLES):
            raise InputError(f"{path} is among a run's own files. Save it somewhere else.")
    return path


def save(simulation: Simulation, opened: Opened, path: Path) -> None:
    if path.suffix.lower() == CHECKPOINT:
        write_atomically(path, to_archive(*checkpoint.capture(simulation)))
    else:
        write_pattern(_as_pattern(simulation, opened), path)


def _as_pattern(simulation: Simulation, opened: Opened) -> Pattern:
    """Every live cell. A pattern has one rule, so it takes that of the band at its middle."""
    scenario, source = simulation.scenario, opened.pattern or Pattern(simulation.ground.cells[:0])
    pattern = replace(source, cells=simulation.ground.cells, corner=opened.origin)
    middle = pattern.box.top - opened.origin[1] + pattern.height // 2
    rule = to_text(parse_rule(simulation.climate.rule_at(middle), scenario.world.neighbourhood))
    if grid := split_bounds(source.rule or "")[1]:
        rule += f":{grid}"
    return replace(pattern, rule=rule, generation=source.generation + simulation.step)
