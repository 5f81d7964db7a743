"""What can be told of a scenario before any world is made, but only from its classes' code."""

from collections.abc import Mapping
from pathlib import Path

from alife.errors import InputError, suggest
from alife.extensions.data import paths_of, read_data
from alife.extensions.fingerprints import Fingerprint
from alife.extensions.own_classes import check_same
from alife.laws.phases import check_phase
from alife.learners.engine import finding
from alife.mechanisms.finding import additions_of, check_change, find_mechanism, genes_of
from alife.organisms.genes import MARKER, body_genes
from alife.scenario.schema.code_names import BASELINES, is_own
from alife.scenario.schema.invaders import rungs_of
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import Change, held_at, read_changes
from alife.terms import OPTIONAL_SENSES, SENSES


def check_mechanisms(scenario: Scenario) -> None:
    """Their classes, their settings, and what events will set those to."""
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
                check_settings(
                    scenario, read_changes(scenario, {"mechanisms": event.set["mechanisms"]})
                )
            except InputError as error:
                raise InputError(f"events.{event.name or index}.set: {error}") from None


def check_senses(scenario: Scenario) -> None:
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
    learners = (rival.name for rival in rungs_of(scenario) if is_own(rival.name))
    return [
        *((name, finding.find_learner(name, {})) for name in learners),
        *((entry.name, find_mechanism(entry.name, {})) for entry in scenario.mechanisms),
    ]


def check_classes(scenario: Scenario, fingerprints: Mapping[str, Fingerprint]) -> None:
    """Check that this process imports the same classes as the one that planned the run."""
    for name, _ in _own_classes(scenario) if fingerprints else ():
        if name in fingerprints:
            check_same(name, fingerprints[name])


def check_files(scenario: Scenario) -> dict[str, str]:
    """Returns the path of each file of data that its classes declare."""
    found: dict[str, Path] = {}
    for name, kind in _own_classes(scenario):
        for key, path in paths_of(name, kind, scenario.files).items():
            if found.setdefault(key, path) != path:
                raise InputError(f'two classes each have a file named "{key}". Rename one.')
    for key in scenario.files.keys() - found.keys():
        hint = suggest(key, found) if found else "Remove this key."
        raise InputError(f"files.{key}: no learner or mechanism here declares this file. {hint}")
    return {key: str(path) for key, path in found.items()}


def with_its_files(scenario: Scenario) -> Scenario:
    """Naming each file of data, so that they travel as its other files do. Each is read once."""
    files = check_files(scenario)
    for name, kind in _own_classes(scenario) if files else ():
        read_data(name, kind, files)
    return scenario.model_copy(update={"files": files}) if files else scenario


def check_settings(scenario: Scenario, changes: Mapping[str, Change]) -> None:
    """That its mechanisms can take those of the changes that are theirs."""
    for path, value in changes.values():
        if path[0] == "mechanisms" and value != held_at(scenario, path):
            entry = scenario.mechanisms[int(path[1])]
            check_change(str(entry.label), find_mechanism(entry.name, {}), str(path[-1]), value)


def gene_columns(scenario: Scenario) -> tuple[str, ...]:
    """Those of its `lives`. Two learners can share one, since no organism has both."""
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
