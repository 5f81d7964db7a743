"""The gene columns of a scenario's `lives`, worked out before any world is made."""

from collections.abc import Iterator

from alife.errors import InputError
from alife.scenario.schema.invaders import learners_of
from alife.scenario.schema.scenario import Scenario

_A_LEARNER = "a learner"  # two of these can share a column, since no organism has both


def gene_columns(scenario: Scenario) -> tuple[str, ...]:
    owners: dict[str, str] = {}
    for column, owner in _columns_and_owners(scenario) if scenario.organisms else ():
        if owners.setdefault(column, owner) != owner:
            raise InputError(
                f"{owners[column]} and {owner} would both log a gene as {column}. Rename the gene, "
                "or give the mechanism another `label`."
            )
    return tuple(owners)


def _columns_and_owners(scenario: Scenario) -> Iterator[tuple[str, str]]:
    from alife.learners.engine.finding import evolving, find_learner
    from alife.learners.engine.finding import gene_column as of_learner
    from alife.mechanisms.finding import find_mechanism
    from alife.mechanisms.finding import gene_column as of_mechanism
    from alife.model.constants import body_genes
    from alife.organisms.genes import MARKER

    assert scenario.organisms
    yield from ((gene.column, "the body") for gene in body_genes(scenario.organisms))
    for rival in learners_of(scenario):
        for name in evolving(find_learner(rival.name, {})):
            yield of_learner(rival.name, name), _A_LEARNER
    yield MARKER.column, "the body"
    for entry in scenario.mechanisms:
        for name in find_mechanism(entry.name, {}).genes:
            yield of_mechanism(str(entry.label), name), f'the mechanism "{entry.label}"'
