"""Check a scenario against its learners' and mechanisms' classes, before any run starts."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from alife.errors import InputError, suggest
from alife.extensions.data import paths_of, read_data
from alife.laws.phases import check_phase
from alife.learners.engine import finding
from alife.mechanisms.finding import additions_of, check_change, find_mechanism, genes_of
from alife.organisms.traits.genes import MARKER, body_genes
from alife.scenario.keys.code import BASELINES, is_own
from alife.scenario.keys.invaders import rungs_of
from alife.scenario.keys.scenario import Scenario
from alife.scenario.keys.world import WorldKeys
from alife.scenario.timeline.changes import Change, read_changes, scenario_value_at
from alife.scenario.timeline.timeline import Timeline
from alife.terms import MAX_BODY, OPTIONAL_SENSES, SENSES
from alife.world.simulation import Simulation
from alife.world.specimens.fitting import check_planned


def check_specimens(scenario: Scenario) -> None:
    """Refuse a scenario with a specimen whose learner, genes or memory its world could not take.

    Each specimen is checked against the learners that the world will have when it is placed.
    """
    check_planned(_empty_world(scenario), scenario)


def _empty_world(scenario: Scenario) -> Simulation:
    """Return a small, empty world with a scenario's laws, in which to try specimens."""
    shape = WorldKeys(width=MAX_BODY, height=MAX_BODY, topology="plane")
    small = scenario.model_copy(update={"world": shape, "geography": None})
    nothing = np.zeros((MAX_BODY,) * 2, bool)
    return Simulation(Timeline.of(small), 0, nothing, nothing)


def check_mechanisms(scenario: Scenario) -> None:
    """Refuse a mechanism whose class or settings are wrong, or that an event would set wrongly."""
    for entry in scenario.mechanisms:
        kind = find_mechanism(entry.name, entry.settings)
        check_phase(str(entry.label), kind.after)
        if kind.fields and scenario.world.neighbourhood != "triangular":
            raise InputError(
                f'mechanism "{entry.label}": fields need the triangular neighbourhood.'
            )
        if kind.actions and not scenario.organisms:
            raise InputError(f'mechanism "{entry.label}": the bare automaton has nobody to act.')
    for index, event in enumerate(scenario.events):
        if "mechanisms" in event.set:
            try:
                check_mechanism_changes(
                    scenario, read_changes(scenario, {"mechanisms": event.set["mechanisms"]})
                )
            except InputError as error:
                raise InputError(f"events.{event.name or index}.set: {error}") from None


def check_senses(scenario: Scenario) -> None:
    """Refuse a scenario that asks for a sense that is unknown, repeated or used by no learner."""
    added, learners = additions_of(scenario.mechanisms).senses, rungs_of(scenario)
    wanted = scenario.organisms.senses if scenario.organisms else ()
    offered = (*OPTIONAL_SENSES, *added)
    for index, name in enumerate(wanted):
        if name not in offered:
            raise InputError(
                f'organisms.senses: there is no "{name}", and no mechanism here has it in its '
                f"`senses`. {suggest(name, offered)}"
            )
        if name in wanted[:index]:
            raise InputError(f'organisms.senses: "{name}" is there twice. Remove one.')
    if wanted and all(is_own(rival.name) or rival.name in BASELINES for rival in learners):
        raise InputError(
            "organisms.senses: none of this world's learners would use them. They are for the "
            "built-in ones that learn. A class of your own lists what it wants in `also_sees`."
        )
    for name in (rival.name for rival in learners if is_own(rival.name)):
        finding.check_senses(name, finding.find_learner(name, {}), (*SENSES, *added))


def _own_classes(scenario: Scenario) -> list[tuple[str, type]]:
    """Return the name and class of each of the user's learners, and of every mechanism."""
    learners = (rival.name for rival in rungs_of(scenario) if is_own(rival.name))
    return [
        *((name, finding.find_learner(name, {})) for name in learners),
        *((entry.name, find_mechanism(entry.name, {})) for entry in scenario.mechanisms),
    ]


def check_files(scenario: Scenario) -> dict[str, str]:
    """Return the path of each data file that a scenario's learners and mechanisms declare.

    Two files of one name are refused, and so is an entry in the scenario's `files` that none of
    them declares.
    """
    found: dict[str, Path] = {}
    for name, kind in _own_classes(scenario):
        for key, path in paths_of(name, kind, scenario.files).items():
            if found.setdefault(key, path) != path:
                raise InputError(f'two classes each have a file named "{key}". Rename one.')
    for key in scenario.files.keys() - found.keys():
        hint = suggest(key, found) if found else "Remove this key."
        raise InputError(f"files.{key}: no learner or mechanism here declares this file. {hint}")
    return {key: str(path) for key, path in found.items()}


def with_data_files(scenario: Scenario) -> Scenario:
    """Return a scenario whose `files` lists every data file of its learners and mechanisms.

    The files can then be stored with a run and sent to workers. Each is read once here, to refuse a
    bad one early.
    """
    files = check_files(scenario)
    for name, kind in _own_classes(scenario) if files else ():
        read_data(name, kind, files)
    return scenario.model_copy(update={"files": files}) if files else scenario


def check_mechanism_changes(scenario: Scenario, changes: Mapping[str, Change]) -> None:
    """Refuse any of these changes that gives a mechanism's setting a value that it cannot take."""
    for path, value in changes.values():
        if path[0] == "mechanisms" and value != scenario_value_at(scenario, path):
            entry = scenario.mechanisms[int(path[1])]
            check_change(str(entry.label), find_mechanism(entry.name, {}), str(path[-1]), value)


def gene_columns(scenario: Scenario) -> tuple[str, ...]:
    """Return the names of the gene columns in the scenario's `lives` table.

    Two learners can share a column, since no organism has both. Any other clash is refused.
    """
    if scenario.organisms is None:
        return ()
    owned = [(gene, "the body") for gene in body_genes(scenario.organisms.genes)]
    for rival in rungs_of(scenario):
        kind = finding.find_learner(rival.name, {})
        owned += [(gene, "a learner") for gene in finding.genes_of(rival, kind, 0)]
    owned.append((MARKER, "the body"))
    for entry in scenario.mechanisms:
        genes = genes_of(entry, find_mechanism(entry.name, {}))
        owned += [(gene, f'the mechanism "{entry.label}"') for gene in genes]
    owners: dict[str, str] = {}
    for gene, owner in owned:
        if owners.setdefault(gene.column, owner) != owner:
            raise InputError(
                f"{owners[gene.column]} and {owner} would both log a gene as {gene.column}. "
                "Rename the gene, or give the mechanism another `label`."
            )
    return tuple(owners)
