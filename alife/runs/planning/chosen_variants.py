"""`alife run --variant`: running some variants, beside those that the folder already holds."""

from collections.abc import Mapping, Sequence
from typing import Any

from alife.errors import InputError, suggest
from alife.files.disk import damaged
from alife.scenario.design.sweep import CROSS, Variant, crossed_sweeps, variants
from alife.scenario.loading import load_scenario
from alife.scenario.schema.scenario import Scenario
from alife.store.checks import stored_manifest
from alife.store.layout import Layout
from alife.store.manifest import MAY_RISE, Key


def key_of(variant: Variant) -> Key:
    return variant.scenario.name, variant.name


def keys_named(offered: Sequence[Variant], names: Sequence[str]) -> set[Key]:
    """A name counts in every scenario that has it, unless it is written `SCENARIO: NAME`."""
    keys, chosen = list(map(key_of, offered)), set[Key]()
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


def with_those_held(offered: Sequence[Variant], chosen: set[Key], layout: Layout) -> list[Variant]:
    """The others in the folder keep their steps and replicates, and must match in all else."""
    held, planned = _sizes_held(layout), []
    for variant in offered:
        if key_of(variant) in chosen:
            planned.append(variant)
        elif size := held.get(key_of(variant)):
            planned.append(variant._replace(scenario=_resized(variant.scenario, size)))
    for name in {each.scenario.name for each in offered} - {each.scenario.name for each in planned}:
        raise InputError(f'--variant names none of the scenario "{name}". Leave that scenario out.')
    return planned


def narrowed(scenario: Scenario, chosen: set[Key]) -> Scenario:
    """With only the entries of a listed sweep that the chosen variants come from."""
    sweeps = crossed_sweeps(scenario.sweep)

    def with_only(n: int, entries: list[Any]) -> Scenario:
        return scenario.model_copy(
            update={"sweep": {CROSS: [*sweeps[:n], entries, *sweeps[n + 1 :]]}}
        )

    for n, sweep in enumerate(sweeps):
        if isinstance(sweep, list | tuple):
            kept = [e for e in sweep if chosen & {*map(key_of, variants(with_only(n, [e])))}]
            sweeps[n] = kept or sweep
            scenario = with_only(n, sweeps[n])
    return scenario


def _sizes_held(layout: Layout) -> dict[Key, dict[str, int]]:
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
