"""From what the user names to a simulation: a scenario, a pattern, a checkpoint or a run."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from alife.errors import InputError, suggest
from alife.files.archive import from_archive
from alife.files.disk import as_path, read_file
from alife.lab import Pattern, catalogue, load_pattern, load_rule
from alife.lab.arranging import window
from alife.lab.field import placed
from alife.past.replay import Past
from alife.patterns.pattern import Box
from alife.rules.bounds import parse_bounds, split_bounds
from alife.rules.files import is_file_name
from alife.rules.notation import LIFE, parse_rule, to_text
from alife.scenario.loading import load_scenario, shipped_names
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import entry_key
from alife.scenario.timeline.stored import stored_scenario
from alife.store.layout import Layout
from alife.watching.history import History
from alife.watching.tree import Tree
from alife.world import checkpoint
from alife.world.beginning.start import begin
from alife.world.editing import settings
from alife.world.simulation import Simulation

MARGIN = 250  # cells of empty plane on each side of a pattern
MAX_CELLS = 25_000_000


@dataclass(frozen=True)
class Opened:
    simulation: Simulation
    name: str
    pattern: Pattern | None = None  # the one that it came from
    origin: tuple[int, int] = (0, 0)  # the pattern's x and y of the field's first cell
    made_by: Scenario | Path | None = None  # the scenario that leads to just this world, if any
    run: tuple[Path, str] | None = None  # the folder and the name of the one that it came from
    history: History | None = None  # of the steps before
    tree: Tree = field(default_factory=dict)  # likewise


def open_source(
    source: str,
    overrides: Mapping[str, Any] | None = None,
    rule: str | None = None,
    run: str | None = None,
    at: int | None = None,
) -> Opened:
    """`overrides` are for a scenario, `run` and `at` for a folder. `rule` is for every band."""
    source = str(as_path(source)) if source.startswith("~") else source
    kind = _kind_of(source)
    if overrides and kind != "scenario":
        raise InputError(f"--set and --seed change a scenario, and {source} is a {kind}.")
    if (run or at is not None) and kind != "run folder":
        flag = "--run" if run else "--at"
        raise InputError(f"{flag} chooses from a run folder, and {source} is a {kind}.")
    rule = rule_text(rule) if rule else None
    if kind == "pattern":
        return open_pattern(load_pattern(source, rule), Path(source).stem)
    if kind == "scenario":
        scenario = load_scenario(source, overrides)
        scenario = load_scenario(scenario, rule_changes(scenario, rule)) if rule else scenario
        return open_scenario(scenario)
    path, made_by = Path(source), None
    if kind == "run folder":
        past = Past(Layout(path), run)
        _check_size(past.scenario.world.width, past.scenario.world.height)
        run, simulation = past.run, past.world_at(at)
        made_by = None if rule else Layout(path).scenario(run).absolute()
    else:
        simulation = _restored(read_file(path), path)
    if rule:
        settings.change(simulation, rule_changes(simulation.current, rule))
    name = simulation.scenario.name
    return Opened(simulation, name, made_by=made_by, run=(path, run) if run else None)


def open_scenario(scenario: Scenario) -> Opened:
    _check_size(scenario.world.width, scenario.world.height)
    return Opened(begin(scenario, scenario.seed), scenario.name, made_by=scenario)


def open_blank(rule: str | None = None) -> Opened:
    return open_pattern(Pattern(np.zeros((0, 0)), rule_text(rule) if rule else None), "drawing")


def open_pattern(pattern: Pattern, name: str) -> Opened:
    """On its own bounded grid, or in the middle of a plane with room to grow."""
    text, grid = split_bounds(pattern.rule or LIFE)
    rule, bounds, pattern = to_text(parse_rule(text)), parse_bounds(grid), placed(pattern)
    left = bounds.corner[0] if bounds.width else pattern.box.left - MARGIN
    top = bounds.corner[1] if bounds.height else pattern.box.top - MARGIN
    width = bounds.width or pattern.width + 2 * MARGIN
    height = bounds.height or pattern.height + 2 * MARGIN
    _check_size(width, height)
    world = {
        "width": width,
        "height": height,
        "topology": "torus" if bounds.wraps else "plane",
        "neighbourhood": "triangular" if rule.endswith("H") else "moore",
    }
    climate = [{"name": "all", "rule": rule}]
    scenario = load_scenario(
        {"name": "pattern", "world": world, "climate": climate, "organisms": False}
    )
    cells = window(pattern, Box(left, top, left + width, top + height))
    return Opened(begin(scenario, scenario.seed, cells), name, pattern, (left, top))


def rule_text(given: str) -> str:
    """A rule's notation, from itself or from its file. No rule at all is Conway's."""
    given = given.strip() or LIFE
    return to_text(load_rule(given)) if is_file_name(given) else given


def rule_changes(scenario: Scenario, rule: str, band: int | None = None) -> dict[str, str]:
    """The keys that set this rule in one band, or in all."""
    parse_rule(rule, scenario.world.neighbourhood)  # to refuse it once, and not for each band
    bands = range(len(scenario.climate)) if band is None else [band]
    return {f"{entry_key(scenario, ('climate', each))}.rule": rule for each in bands}


def _kind_of(source: str) -> str:
    # Unlike Path's, these tests do not mind a name that is too long.
    is_file, is_folder = os.path.isfile, os.path.isdir
    name, suffix = source.lower(), Path(source).suffix.lower()
    if is_folder(source):
        is_known = name in shipped_names() or name in catalogue()
        if not is_known or Layout(Path(source)).manifest.exists():
            return "run folder"
    if suffix == ".npz":
        return "checkpoint"
    if suffix in (".yaml", ".yml", ".zip"):
        return "scenario"
    if is_file(source) or name in catalogue():
        return "pattern"
    if name in shipped_names() or is_file(f"{source}.yaml") or is_file(f"{source}.yml"):
        return "scenario"
    names = [*shipped_names(), *catalogue()]
    hint = "Check the path." if suffix or len(Path(source).parts) > 1 else suggest(name, names)
    raise InputError(f'there is no file, folder, scenario or pattern named "{source}". {hint}')


def _restored(content: bytes, path: Path) -> Simulation:
    header, arrays = from_archive(content, path)
    scenario = stored_scenario(header, path)
    _check_size(scenario.world.width, scenario.world.height)
    return checkpoint.restore(scenario, header, arrays, path)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_CELLS:
        raise InputError(
            f"this needs a field of {width:,} x {height:,} cells, and the viewer shows at most "
            f"{MAX_CELLS:,}. Run it with `alife run` or `alife pattern run` instead."
        )
