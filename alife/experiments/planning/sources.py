"""Work out which runs `alife run` is asked for, from scenarios or from a run folder.

With `--variant` only some variants are run, beside those that the folder already holds.
"""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from alife.errors import InputError, suggest
from alife.experiments.planning.setups import Setup, default_folder, set_up, variants_of
from alife.scenario.design.search import function_named, search_of
from alife.scenario.design.sweep import (
    CROSS,
    Variant,
    crossed_sweeps,
    keys_always_swept,
    keys_that_differ,
    variants,
)
from alife.scenario.keys.scenario import DESIGN_KEYS, Scenario
from alife.scenario.loading import Source, load_scenario, load_stored, load_trusted, shipped_names
from alife.scenario.reading.named_files import relocate_files
from alife.scenario.reading.yaml_text import read_document
from alife.store.files import damaged, read_file
from alife.store.growth import stored_manifest
from alife.store.layout import SCENARIO, START, FolderLayout
from alife.store.manifest import MAY_RISE, Key, fingerprint, planned_runs
from alife.store.reader import CheckedFolder
from alife.store.trust import check_trusted

Overrides = Mapping[str, Any]


def read_sources(
    sources: Sequence[Source], overrides: Overrides, out: Path | None
) -> tuple[list[Scenario], list[Variant], Path]:
    """Return the scenarios that `alife run` was given, their variants and their run folder.

    `sources` are scenarios, or one run folder. A folder gives variants and no scenario, unless it
    holds a search or replicates that go on until an interval is narrow enough.
    """
    folders = [each for each in map(_folder_named, sources) if each and FolderLayout(each).is_batch]
    if folders and len(sources) > 1:
        raise InputError(f"{folders[0]} is a run folder. Give it alone, with no other scenario.")
    if not folders:
        scenarios = [load_scenario(_scenario_in(each) or each, overrides) for each in sources]
    elif (question := FolderLayout(folders[0]).question / SCENARIO).is_file():
        scenarios = [load_scenario(_stored_question(question), overrides)]
    else:
        return [], _stored_variants(FolderLayout(folders[0]), overrides), out or folders[0]
    folder = out or (folders[0] if folders else default_folder(scenarios))
    return scenarios, variants_of(scenarios), folder


def _stored_question(path: Path) -> Scenario:
    """Load the scenario that a folder's search came from, or refuse it if its code is untrusted."""
    scenario = load_trusted(read_document(path), path)
    measure = getattr(search_of(scenario), "measure", None)
    check_trusted([str(measure)] if function_named(measure) else [], path)
    return scenario


def choose_setups(
    scenarios: Sequence[Scenario],
    offered: Sequence[Variant],
    folder: Path,
    overrides: Overrides,
    runs_here: bool,
    names: Sequence[str],
) -> list[Setup]:
    """Check a batch's variants, and return each as a Setup, ready to run.

    If `names` lists any variants, only those are marked to be run.
    """
    if not names:
        _check_overrides(scenarios, overrides, "variant")
        return set_up(offered, runs_here)
    chosen = _variants_named(offered, names)
    _check_overrides([_narrowed(each, chosen) for each in scenarios], overrides, "chosen variant")
    planned = _with_stored_variants(offered, chosen, FolderLayout(folder))
    return [replace(setup, is_chosen=setup.key in chosen) for setup in set_up(planned, runs_here)]


def _key_of(variant: Variant) -> Key:
    return variant.scenario.name, variant.name


def _variants_named(offered: Sequence[Variant], names: Sequence[str]) -> set[Key]:
    """Return the variants that `--variant` chooses, as pairs of scenario and variant names.

    A name counts in every scenario that has it, unless it is written `SCENARIO: NAME`.
    """
    keys, chosen = list(map(_key_of, offered)), set[Key]()
    for name in names:
        found = {key for key in keys if name in (key[1], ": ".join(key))}
        if not found:  # a variant that is crossed with another sweep stands for all that came of it
            names_of = {key: (key[1], ": ".join(key)) for key in keys}
            found = {key for key in keys if any(n.startswith(f"{name}, ") for n in names_of[key])}
        if not found:
            known = dict.fromkeys(each.name for each in offered)
            raise InputError(f'--variant: there is no variant "{name}". {suggest(name, known)}')
        chosen |= found
    return chosen


def _with_stored_variants(
    offered: Sequence[Variant], chosen: set[Key], layout: FolderLayout
) -> list[Variant]:
    """Return the variants that `--variant` chose, and those that the run folder already holds.

    A variant that was not chosen keeps the steps and replicates that the folder has for it. Its
    other keys come from the scenario, and are later checked against the folder's.
    """
    held, planned = _stored_sizes(layout), []
    for variant in offered:
        if _key_of(variant) in chosen:
            planned.append(variant)
        elif size := held.get(_key_of(variant)):
            planned.append(variant._replace(scenario=_resized(variant.scenario, size)))
    for name in {each.scenario.name for each in offered} - {each.scenario.name for each in planned}:
        raise InputError(f'--variant names none of the scenario "{name}". Leave that scenario out.')
    return planned


def _narrowed(scenario: Scenario, chosen: set[Key]) -> Scenario:
    """Return a scenario whose sweep has only the entries that give the `chosen` variants.

    Only a sweep that is written as a list of entries is cut down.
    """
    sweeps = crossed_sweeps(scenario.sweep)

    def with_only(n: int, entries: list[Any]) -> Scenario:
        return scenario.model_copy(
            update={"sweep": {CROSS: [*sweeps[:n], entries, *sweeps[n + 1 :]]}}
        )

    for n, sweep in enumerate(sweeps):
        if isinstance(sweep, list | tuple):
            kept = [e for e in sweep if chosen & {*map(_key_of, variants(with_only(n, [e])))}]
            sweeps[n] = kept or sweep
            scenario = with_only(n, sweeps[n])
    return scenario


def _stored_sizes(layout: FolderLayout) -> dict[Key, dict[str, int]]:
    """Return the steps and replicates of each variant that a folder holds."""
    manifest = stored_manifest(layout)
    try:
        return {
            (entry["scenario"], entry["variant"]): {key: entry["resolved"][key] for key in MAY_RISE}
            for entry in (manifest["variants"] if manifest else ())
        }
    except (KeyError, TypeError):
        raise damaged(layout.manifest) from None


def _resized(scenario: Scenario, size: Mapping[str, int]) -> Scenario:
    is_same = all(getattr(scenario, key) == value for key, value in size.items())
    return scenario if is_same else load_scenario(scenario, size)


def _check_overrides(scenarios: Sequence[Scenario], overrides: Overrides, which: str) -> None:
    """Refuse a `--set` whose key the sweep or the sample overrides in every variant."""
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
    """Return the folder that an argument of `alife run` names, or None if it names none.

    If a shipped scenario or a YAML file has the same name, that is taken to be meant.
    """
    if not isinstance(source, str | os.PathLike) or source in shipped_names():
        return None
    given = os.path.expanduser(source)  # noqa: PTH111 (a Path would drop the slash of "study/")
    is_file, is_folder = os.path.isfile, os.path.isdir  # for any text, where `Path` may raise
    if any(is_file(f"{given}{suffix}") for suffix in (".yaml", ".yml")):
        return None
    return Path(given) if is_folder(given) else None


def _scenario_in(source: Source) -> Scenario | None:
    """Load `scenario.yaml` from the folder that an argument of `alife run` names, or return None.

    If that is one run's subfolder in a run folder, its files are first checked for damage.
    """
    folder = _folder_named(source)
    if folder is None or not (folder / SCENARIO).is_file():
        return None
    run, layout = folder.resolve().name, FolderLayout(folder.resolve().parent.parent)
    if layout.manifest.is_file() and layout.state(run) == folder.resolve():
        manifest = layout.read_manifest()
        if planned := planned_runs(manifest).get(run):
            for file in (SCENARIO, *planned.files):
                CheckedFolder(layout, manifest).state(run, file)
    return load_stored(folder / SCENARIO)


def _stored_variants(layout: FolderLayout, overrides: Overrides) -> list[Variant]:
    entries = (stored_manifest(layout) or layout.read_manifest())["variants"]
    try:
        return [_stored_variant(layout, entry, overrides) for entry in entries]
    except (KeyError, TypeError):
        raise damaged(layout.manifest) from None


def _stored_variant(
    layout: FolderLayout, entry: Mapping[str, Any], overrides: Overrides
) -> Variant:
    """Rebuild a variant from its entry in a run folder's manifest, so that it can be run again.

    The files that it names are taken from undamaged copies in the folder.
    """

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
