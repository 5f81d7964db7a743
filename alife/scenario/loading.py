"""Load a Scenario from a name, a file or a dict, applying `extends` and overrides."""

import os
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML, YAMLError

from alife.errors import InputError, suggest
from alife.scenario.design.inherited import design_of, without_inherit_key
from alife.scenario.design.search import (
    as_written,
    check_replicates_unset,
    searched_variants,
    with_search_settled,
)
from alife.scenario.design.sweep import variants, variants_with_keys
from alife.scenario.effects.branches import check_ramps_are_meant, with_stored_maps
from alife.scenario.effects.judging import check_effects, keys_overridden_by_sweep, unchosen_steps
from alife.scenario.effects.unused_parameters import check_parameters
from alife.scenario.keys.invaders import code_named_in
from alife.scenario.keys.notes import Notes
from alife.scenario.keys.organisms import Organisms
from alife.scenario.keys.scenario import KEY_BY_KEY, Scenario
from alife.scenario.keys.start import Start, names_runs
from alife.scenario.reading.layers import get_key, is_spelled_out, overlay
from alife.scenario.reading.messages import validate_keys, validate_section
from alife.scenario.reading.named_files import find_file, relocate_files
from alife.scenario.reading.python_values import plain_document
from alife.scenario.reading.yaml_text import is_of_a_run, parse_document, read_document, well_formed
from alife.scenario.reading.zipped import is_zip, unpacked_scenario
from alife.scenario.timeline.event_checks import validate
from alife.scenario.timeline.trunk import Trunk, inherited_keys, is_stored_branch
from alife.scenario.written import located_at, place_of
from alife.store.archive import stored_format
from alife.store.files import as_path, damaged, read_file
from alife.store.formats import FORMAT_VERSION, migrate_scenario
from alife.store.layout import CHECKPOINT
from alife.store.trust import check_trusted, trusting
from alife.values import plain_key

MAX_EXTENDS = 20
_OF_A_BRANCH = ("from", "step", "learners")  # keys of `start`

Source = str | os.PathLike[str] | Mapping[str, Any] | Scenario

_HERE = Path(__file__).parent
# A wheel carries the scenarios inside the package; a checkout has them at its top.
SHIPPED = _HERE / "shipped" if (_HERE / "shipped").is_dir() else _HERE.parents[1] / "scenarios"


# Laid beneath every document, so that one entry can be changed: `organisms.speed.0`.
_DEFAULT_LISTS = {"organisms": Organisms().model_dump(include={"speed", "vision", "full_size"})}


class _Base(NamedTuple):
    """A _Base holds the keys that a scenario is laid over: the defaults, or a stored world's."""

    document: Mapping[str, Any] = _DEFAULT_LISTS
    trunk: Trunk | None = None
    start: Mapping[str, Any] = {}  # a branch's, with its checkpoints found
    n_complete: int = 0  # the documents up to the last that is a stored branch


def shipped_names() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.yaml"))


def load_scenario(
    source: Source = "earth", overrides: Mapping[str, Any] | None = None, *, trust: bool = False
) -> Scenario:
    """Read a scenario, check it and every variant of its sweep, and return it as a Scenario.

    - `source` is the name of a scenario that comes with alife, the path of a YAML file or a zip, a
      dict of keys, or a Scenario.
    - `overrides` maps dotted keys to values that replace the scenario's own, as in
      `{"world.width": 101}`. docs/reference/keys.md lists the keys.
    - `trust` matters if the scenario goes on from a stored world. It allows that world's code to
      run, though you have not run it before.

    A scenario that cannot be used raises an InputError, which names the file, the line and the key.
    """
    with trusting(trust):
        return _load(source, overrides)


def _load(source: Source, overrides: Mapping[str, Any] | None) -> Scenario:
    changes = plain_document({} if overrides is None else dict(overrides))
    layers = [*_layers(source, ()), changes]
    earlier = source.notes if isinstance(source, Scenario) else Notes()
    base = _base_of(layers)
    own, maps = [without_inherit_key(layer) for layer in layers], dict(earlier.maps)
    design = design_of(layers)
    if base.trunk:
        *own, design = with_stored_maps([*own, design], base.trunk, maps)
    document = _merged([*own, design, base.start], base.document)
    check_replicates_unset([each for each in own if not is_spelled_out(each)])
    document = with_search_settled(document)
    scenario = validate(document, base.trunk, *own[base.n_complete :])
    varied = variants_with_keys(scenario)
    varied += searched_variants(scenario, varied)
    if base.trunk:
        check_ramps_are_meant(own[base.n_complete :], varied, base.trunk)
    check_parameters(own, scenario, varied, lambda n: _as_of(own[: n + 1]))
    beneath = base.trunk.scenario if base.trunk else Scenario()
    notes = Notes(
        is_written=earlier.is_written or not all(is_spelled_out(each) for each in own if each),
        overruled=check_effects(own, varied, beneath, lambda n: _as_of(own[: n + 1]), earlier),
        always_swept=keys_overridden_by_sweep(layers, scenario, earlier),
        unchosen_steps=unchosen_steps(own, scenario, earlier),
        maps=maps,
    )
    return scenario.with_notes(notes)


def _merged(layers: list[Mapping[str, Any]], beneath: Mapping[str, Any]) -> dict[str, Any]:
    return relocate_files(reduce(overlay, layers, beneath), find_file)


def _as_of(layers: list[dict[str, Any]]) -> Scenario | None:
    """Merge some of a scenario's files and overrides by themselves, and return that Scenario.

    Return None if it is not valid.
    """
    try:
        base = _base_of(layers)
        merged = _merged([*layers, base.start], base.document)
        return validate_keys(merged, KEY_BY_KEY)
    except InputError:
        return None


def load_stored(path: Path, version: int | None = None) -> Scenario:
    """Load a run's `scenario.yaml`, whose format is by default that of the checkpoint beside it."""
    if (version := version or _format_beside(path)) == FORMAT_VERSION:
        return load_trusted(read_document(path), path)
    try:
        document = migrate_scenario(YAML(typ="safe", pure=True).load(read_file(path)), version)
    except (YAMLError, KeyError, TypeError, AttributeError):
        raise damaged(path) from None
    return load_trusted(relocate_files(document, lambda name: str(path.parent / name)), path)


def load_trusted(document: Mapping[str, Any], origin: Path) -> Scenario:
    """Load a stored scenario, unless it names code that the user has not run or trusted."""
    if "extends" in map(plain_key, document):  # no run writes this, and it could name itself
        raise damaged(origin)
    scenario = load_scenario(document)
    named = (name for each in variants(scenario) for name in code_named_in(each.scenario))
    check_trusted(named, origin)
    return scenario


def _format_beside(path: Path) -> int:
    beside = path.with_name(CHECKPOINT)
    return stored_format(read_file(beside), beside) if beside.is_file() else FORMAT_VERSION


def _only_start(layer: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in layer.items() if plain_key(key).split(".")[0] == "start"}


def _base_of(layers: list[dict[str, Any]]) -> _Base:
    """Return what a scenario's files and overrides are to be laid over.

    That is the stored world that their `start.from` names, or else the defaults.
    """
    start = get_key(reduce(overlay, map(_only_start, layers), {}), "start")
    if not isinstance(start, Mapping) or get_key(start, "from") is None:
        return _Base()
    from alife.scenario.timeline.start_from import find_trunk  # imports Arrow

    n_complete = max(
        (n + 1 for n, layer in enumerate(layers) if is_stored_branch(layer)), default=0
    )
    given, variant = _step_given(layers), get_key(start, "variant")
    step = None if given is None else validate_section(Start, {"step": given}).step
    source = get_key(start, "from")
    if isinstance(source, list | tuple) and names_runs(source):
        # A loaded branch spells out the keys of the step that it was loaded for.
        loaded_for = _step_given(layers[:n_complete])
        if loaded_for is None or str(loaded_for) != str(step):
            raise InputError(
                f"{place_of(given, *source)}start.step: for another step, let `start.from` name "
                "the run's folder."
            )
    checkpoints, trunk = find_trunk(source, variant, step, not n_complete)
    if step not in (None, trunk.step):
        raise InputError(
            f"{place_of(given)}start.step: this checkpoint is of step {trunk.step:,}. Remove this "
            "key or, for another step, let `start.from` name the run's folder."
        )
    beneath = {} if n_complete else inherited_keys(trunk, checkpoints)
    found = {"start": {"from": checkpoints, "variant": None, "step": trunk.step}}
    return _Base(beneath, trunk, found, n_complete)


def _step_given(layers: list[dict[str, Any]]) -> Any:
    """Return the last `start.step` that a scenario's files and overrides give, or None.

    A later `start.from` cancels an earlier step.
    """
    given = None
    for layer in layers:
        start = get_key(overlay({}, _only_start(layer)), "start")
        if isinstance(start, Mapping) and any(
            get_key(start, k) is not None for k in ("from", "step")
        ):
            given = get_key(start, "step")
    return given


def parse_assignment(assignment: str) -> dict[str, Any]:
    """Return the override that `--set KEY=VALUE` stands for."""
    key, equals, text = assignment.partition("=")
    if not equals or not key.strip():
        raise InputError(
            f"--set {assignment}: write it as KEY=VALUE, like world.width=101. If it has a space, "
            "put it all in quotes."
        )
    value = parse_document(text, "--set", Path.cwd(), numbered=False)
    return {located_at(well_formed(key.strip()), "--set", Path.cwd()): value}


def _layers(source: Source, chain: tuple[Path, ...]) -> list[dict[str, Any]]:
    """Return the keys of each scenario that a scenario extends, and then its own, as dicts.

    `source` is the scenario's name, path, dict or Scenario. `chain` has the files that have led to
    it through `extends`.
    """
    if isinstance(source, Scenario):
        return [as_written(source.model_dump() if source.start.from_ else _without_unused(source))]
    if isinstance(source, Mapping):
        document = plain_document(source)
    elif not isinstance(source, str | os.PathLike):
        raise InputError(
            f"a scenario is a name, a path, a dict or a Scenario, and this is of type "
            f"{type(source).__name__}. To run several, write alife.run(*scenarios)."
        )
    else:
        given = _find(source, chain)
        path = unpacked_scenario(given) if is_zip(given) else given
        if is_of_a_run(path):
            return _layers(load_stored(path), chain)
        chain = (*chain, path.resolve())
        document = read_document(path, given / path.name if is_zip(given) else path)
        name = well_formed(given.stem[:100])
        for key, own in {"name": name, "description": ""}.items():  # never inherited
            document = document if key in map(plain_key, document) else {key: own} | document
    parent = next((document.pop(k) for k in list(document) if plain_key(k) == "extends"), None)
    if parent is not None and not isinstance(parent, str | os.PathLike):
        raise InputError(f"{place_of(*document)}extends: give one scenario's name or path.")
    return [document] if parent is None else [*_layers(parent, chain), document]


def _without_unused(scenario: Scenario) -> dict[str, Any]:
    """Convert a Scenario to a dict for overrides to be laid over, leaving out what is empty.

    If an override sets `start.from`, empty sections and unset keys of `start` would hide the stored
    world's events, or the learners that were placed in it.
    """
    keys = scenario.model_dump()
    start = {key: value for key, value in keys["start"].items() if key not in _OF_A_BRANCH or value}
    used = {key: value for key, value in keys.items() if value not in (None, (), {})}
    return used | {"start": start}


def _find(source: str | os.PathLike[str], chain: tuple[Path, ...]) -> Path:
    """Return the file that a scenario's name or path stands for, and refuse a loop of `extends`."""
    name = os.fspath(source).strip()
    folder = chain[-1].parent if chain else Path()
    beside = [folder / as_path(each) for each in (name, name.replace("\\", "/"))]
    candidates = [
        *beside,
        *([SHIPPED / f"{name.lower()}.yaml"] * (name.lower() in shipped_names())),
    ]
    candidates += [folder / as_path(f"{name}{suffix}") for suffix in (".yaml", ".yml")]
    path = next((each for each in candidates if os.path.isfile(each)), None)  # noqa: PTH113
    where = f"{place_of(source)}extends: " if chain else ""
    if path is None:
        raise InputError(
            f'{where}there is no file "{beside[0]}", and no shipped scenario of that name. '
            f"{suggest(name, shipped_names())}"
        )
    if path.resolve() in chain:
        loop = " -> ".join(each.name for each in (*chain, path))
        raise InputError(
            f"{where}these scenarios extend each other in a loop: {loop}. Remove one `extends`."
        )
    if len(chain) >= MAX_EXTENDS:
        raise InputError(
            f"{where}the chain is more than {MAX_EXTENDS} scenarios long. Merge some of the files."
        )
    return path
