"""What `alife run` is asked for: scenarios, or a run folder to make again."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from alife.errors import InputError
from alife.files.disk import damaged, read_file
from alife.runs.planning.chosen_variants import keys_named, narrowed, with_those_held
from alife.runs.planning.setups import Setup, default_folder, set_up, variants_of
from alife.scenario.design.sweep import Variant, keys_always_swept, keys_that_differ
from alife.scenario.loading import Source, load_scenario, load_stored, load_trusted, shipped_names
from alife.scenario.reading.named_files import relocate_files
from alife.scenario.schema.scenario import DESIGN_KEYS, Scenario
from alife.store.checks import stored_manifest
from alife.store.layout import SCENARIO, START, Layout
from alife.store.manifest import fingerprint, planned_runs
from alife.store.reader import CheckedFolder

Overrides = Mapping[str, Any]


def plan_sources(
    sources: Sequence[Source],
    overrides: Overrides,
    runs_here: bool,
    out: Path | None = None,
    names: Sequence[str] = (),
) -> tuple[list[Setup], Path]:
    """The runs, and the folder that they go to. With `names`, only those variants are chosen."""
    folders = [each for each in map(_folder_named, sources) if each and Layout(each).is_batch]
    if folders and len(sources) > 1:
        raise InputError(f"{folders[0]} is a run folder. Give it alone, with no other scenario.")
    if folders:
        scenarios, offered = [], _stored_variants(Layout(folders[0]), overrides)
    else:
        scenarios = [load_scenario(_scenario_in(each) or each, overrides) for each in sources]
        offered = variants_of(scenarios)
    folder = out or (folders[0] if folders else default_folder(scenarios))
    if not names:
        _check_overrides(scenarios, overrides, "variant")
        return set_up(offered, runs_here), folder
    chosen = keys_named(offered, names)
    _check_overrides([narrowed(each, chosen) for each in scenarios], overrides, "chosen variant")
    planned = with_those_held(offered, chosen, Layout(folder))
    setups = set_up(planned, runs_here)
    return [replace(setup, is_chosen=setup.key in chosen) for setup in setups], folder


def _check_overrides(scenarios: Sequence[Scenario], overrides: Overrides, which: str) -> None:
    if scenarios and all(idle := [keys_always_swept(each, overrides) for each in scenarios]):
        key = idle[0][0]
        if isinstance(scenarios[0].sample, Mapping):
            raise InputError(
                f"setting {key} would do nothing, because the sample sets it in every {which}. "
                "Take it out of the sample's keys, or add --set sample=false."
            )
        raise InputError(
            f"setting {key} would do nothing, because the sweep sets it in every {which}. "
            "Replace the sweep, with --set inherit_sweep=false and, for one of your own, "
            f'--set "sweep={{{key}: [...]}}".'
        )


def _folder_named(source: Source) -> Path | None:
    """A scenario of the same name comes before a folder."""
    if not isinstance(source, str | os.PathLike) or source in shipped_names():
        return None
    given = os.path.expanduser(source)  # noqa: PTH111 (a Path would drop the slash of "study/")
    is_file, is_folder = os.path.isfile, os.path.isdir  # for any text, where `Path` may raise
    if any(is_file(f"{given}{suffix}") for suffix in (".yaml", ".yml")):
        return None
    return Path(given) if is_folder(given) else None


def _scenario_in(source: Source) -> Scenario | None:
    """Load the scenario of one run's folder, which is checked if it is still in its batch."""
    folder = _folder_named(source)
    if folder is None or not (folder / SCENARIO).is_file():
        return None
    run, layout = folder.resolve().name, Layout(folder.resolve().parent.parent)
    if layout.manifest.is_file() and layout.state(run) == folder.resolve():
        manifest = layout.read_manifest()
        if planned := planned_runs(manifest).get(run):
            for file in (SCENARIO, *planned.files):
                CheckedFolder(layout, manifest, ()).state(run, file)
    return load_stored(folder / SCENARIO)


def _stored_variants(layout: Layout, overrides: Overrides) -> list[Variant]:
    entries = (stored_manifest(layout) or layout.read_manifest())["variants"]
    try:
        return [_stored_variant(layout, entry, overrides) for entry in entries]
    except (KeyError, TypeError):
        raise damaged(layout.manifest) from None


def _stored_variant(layout: Layout, entry: Mapping[str, Any], overrides: Overrides) -> Variant:
    def find(name: str) -> Any:
        wanted = entry["starts"] if name == START else entry["files"][name]
        return (
            [copy_of(name, each) for each in wanted]
            if isinstance(wanted, list)
            else copy_of(name, wanted)
        )

    def copy_of(name: str, wanted: str) -> str:
        copies = (layout.state(run) / name for run in entry["runs"])
        for copy in (layout.spare_copy(name, wanted), *copies):
            if copy.is_file() and fingerprint(read_file(copy)) == wanted:
                return str(copy.resolve())
        raise InputError(
            f'{layout.root} has no unchanged copy of {name} for the variant "{entry["variant"]}". '
            f"Run the scenario's file instead, with --out {layout.root}"
        )

    stored = load_trusted(relocate_files(entry["resolved"], find), layout.root)
    scenario = load_scenario(stored, overrides) if overrides else stored
    if changed := keys_that_differ(stored, scenario, [*DESIGN_KEYS, *entry["values"]]):
        raise InputError(
            f"setting {changed[0]} would change the variants of {layout.root}. "
            "Run the scenario's file instead."
        )
    return Variant(entry["variant"], entry["values"], scenario)
