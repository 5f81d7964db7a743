"""Open a scenario, a pattern, a checkpoint or a run as a world for the page to show."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np

from alife.automaton.patterns.pattern import Box
from alife.automaton.rules.files import is_file_name
from alife.automaton.rules.notation import LIFE, parse_bounds, parse_rule, split_bounds, to_text
from alife.errors import InputError, suggest
from alife.lab import Pattern, catalogue, load_pattern, load_rule
from alife.lab.arranging import window
from alife.lab.running import placed
from alife.results.reading.reader import Reader
from alife.scenario.keys.scenario import Scenario
from alife.scenario.loading import load_scenario, shipped_names
from alife.scenario.timeline.changes import entry_key
from alife.scenario.timeline.trunk import stored_scenario
from alife.store.archive import from_archive
from alife.store.files import as_path, read_file
from alife.store.formats import LAWS_VERSION
from alife.store.layout import FolderLayout
from alife.web.counts import Counts
from alife.web.species import SpeciesTree
from alife.world import checkpoint, settings
from alife.world.checkpoint import SavedState
from alife.world.replay import Replay, with_checkpoints
from alife.world.simulation import Simulation
from alife.world.start import begin

MARGIN = 250  # cells of empty plane on each side of a pattern
MAX_CELLS = 25_000_000

_BEGINNING = Lock()  # so that no tab sees a learner that another has half loaded


@dataclass(frozen=True)
class OpenedWorld:
    """This holds the world that the page was asked to open, as it was before any visitor acted.

    It never changes, so tabs can share it.
    """

    name: str
    scenario: Scenario
    state: SavedState | None = None  # unless the scenario begins it
    pattern: Pattern | None = None  # the one that it came from
    corner: tuple[int, int] = (0, 0)  # the pattern's x and y of the field's first cell
    run: tuple[Path, str] | None = None  # the folder and the name of the one that it came from
    can_replay: bool = False  # whether that run's scenario leads to just this world
    counts: Counts | None = None  # from that run's logs
    species: SpeciesTree = field(default_factory=SpeciesTree)

    @property
    def step(self) -> int:
        return self.state.header["step"] if self.state else self.scenario.start.step

    def world(self) -> Simulation:
        """Make a fresh running copy of a world, as it was when the page opened it."""
        with _BEGINNING:
            return self.state.revive() if self.state else begin(self.scenario, self.scenario.seed)

    def world_by(self, step: int) -> Simulation:
        """Make a running copy of a world as the page opened it, or at `step` if that is earlier.

        An earlier step is replayed from the run that the world came from.
        """
        if step >= self.step:
            return self.world()
        if not (self.run and self.can_replay):
            raise InputError(
                f"The steps before {self.step:,} cannot be shown, since this world goes on under "
                "another rule or other laws than its run had."
            )
        return Replay(FolderLayout(self.run[0]), self.run[1]).world_at(step)


def open_source(
    source: str,
    overrides: Mapping[str, Any] | None = None,
    rule: str | None = None,
    run: str | None = None,
    at: int | None = None,
) -> OpenedWorld:
    """Open the scenario, pattern, checkpoint or run folder that `source` names, for the page.

    If an automaton `rule` is given, every band gets it. `overrides` changes keys of a scenario.
    `run` and `at` choose a run and a step from a run folder.
    """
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
    if kind == "run folder":
        return _open_run(Path(source), run, at, rule)
    header, arrays = from_archive(read_file(path := Path(source)), path)
    scenario = stored_scenario(header, path)
    _check_size(scenario.world.width, scenario.world.height)
    return open_world(checkpoint.restore(scenario, header, arrays, path), rule)


def open_scenario(scenario: Scenario) -> OpenedWorld:
    _check_size(scenario.world.width, scenario.world.height)
    return OpenedWorld(scenario.name, with_checkpoints(scenario))


def open_world(world: Simulation, rule: str | None = None, **known: Any) -> OpenedWorld:
    """Save a copy of a running world, as a starting point for the page.

    If an automaton `rule` is given, every band of the world is first set to it.
    """
    if rule:
        settings.change(world, rule_changes(world.current, rule))
    known = {"name": world.scenario.name} | known
    return OpenedWorld(scenario=world.scenario, state=SavedState.of(world), **known)


def _open_run(folder: Path, run: str | None, step: int | None, rule: str | None) -> OpenedWorld:
    past = Replay(FolderLayout(folder), run)
    _check_size(past.scenario.world.width, past.scenario.world.height)
    world, reader = past.world_at(step), Reader(folder, past.run)
    logged = {"counts": Counts.logged(reader, world), "species": SpeciesTree.logged(reader, world)}
    can_replay = not rule and past.laws == LAWS_VERSION
    return open_world(
        world, rule, run=(folder.absolute(), past.run), can_replay=can_replay, **logged
    )


def open_blank(rule: str | None = None) -> OpenedWorld:
    return open_pattern(Pattern(np.zeros((0, 0)), rule_text(rule) if rule else None), "drawing")


def open_pattern(pattern: Pattern, name: str) -> OpenedWorld:
    """Make a world for the page from a Life pattern.

    The pattern lies on its own bounded grid, or in the middle of a plane with room to grow.
    """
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
    begun = begin(scenario, scenario.seed, cells)
    return open_world(begun, name=name, pattern=pattern, corner=(left, top))


def rule_text(given: str) -> str:
    """Return an automaton rule as text like `B3/S23`, reading it from a file if one is named.

    Blank text means Conway's Life.
    """
    given = given.strip() or LIFE
    return to_text(load_rule(given)) if is_file_name(given) else given


def rule_changes(scenario: Scenario, rule: str) -> dict[str, str]:
    """Return the scenario keys, with their values, that give every band one automaton rule."""
    parse_rule(rule, scenario.world.neighbourhood)  # to refuse it once, and not for each band
    bands = range(len(scenario.climate))
    return {f"{entry_key(scenario, ('climate', each))}.rule": rule for each in bands}


def _kind_of(source: str) -> str:
    # Unlike Path's, these tests do not mind a name that is too long.
    is_file, is_folder = os.path.isfile, os.path.isdir
    name, suffix = source.lower(), Path(source).suffix.lower()
    if is_folder(source):
        is_known = name in shipped_names() or name in catalogue()
        if not is_known or FolderLayout(Path(source)).manifest.exists():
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


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_CELLS:
        raise InputError(
            f"this needs a field of {width:,} x {height:,} cells, and the page shows at most "
            f"{MAX_CELLS:,}. Run it with `alife run` or `alife pattern run` instead."
        )
