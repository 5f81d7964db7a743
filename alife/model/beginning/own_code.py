"""What can be told of a scenario before any world is made, but only from its classes' code."""

from collections.abc import Mapping

from alife.errors import InputError, suggest
from alife.learners.engine import finding
from alife.learners.engine.adaptable import Adaptable
from alife.mechanisms.finding import check_change, find_mechanism, genes_of
from alife.model.step import place_of_mechanism
from alife.organisms.genes import MARKER, body_genes
from alife.scenario.schema.invaders import learners_of
from alife.scenario.schema.scenario import Scenario
from alife.scenario.timeline.changes import Change, held_at, read_changes
from alife.senses.listed import OPTIONAL


def check_mechanisms(scenario: Scenario) -> None:
    """Their classes, their settings, and what events will set those to."""
    for entry in scenario.mechanisms:
        place_of_mechanism(str(entry.label), find_mechanism(entry.name, entry.settings).after)
    for index, event in enumerate(scenario.events):
        if "mechanisms" in event.set:
            try:
                check_settings(
                    scenario, read_changes(scenario, {"mechanisms": event.set["mechanisms"]})
                )
            except InputError as error:
                raise InputError(f"events.{event.name or index}.set: {error}") from None


def check_senses(scenario: Scenario) -> None:
    wanted = scenario.organisms.senses if scenario.organisms else ()
    for index, name in enumerate(wanted):
        if name not in OPTIONAL:
            raise InputError(f'organisms.senses: there is no "{name}". {suggest(name, OPTIONAL)}')
        if name in wanted[:index]:
            raise InputError(f'organisms.senses: "{name}" is there twice. Remove one.')
    kinds = (finding.find_learner(rival.name, {}) for rival in learners_of(scenario))
    if wanted and not any(issubclass(kind, Adaptable) for kind in kinds):
        raise InputError(
            "organisms.senses: none of this world's learners would use them. They are for the "
            "built-in ones that learn. A class of your own lists what it wants in `also_sees`."
        )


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
    for rival in learners_of(scenario):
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
