"""The gene columns of a scenario's `lives`, worked out before any world is made."""

from alife.scenario.invaders import learners_of
from alife.scenario.schema import Scenario


def gene_columns(scenario: Scenario) -> tuple[str, ...]:
    from alife.learners.engine.finding import evolving, find_learner
    from alife.learners.engine.finding import gene_column as of_learner
    from alife.mechanisms.finding import find_mechanism
    from alife.mechanisms.finding import gene_column as of_mechanism
    from alife.model.laws import body_genes
    from alife.organisms.genes import MARKER

    if scenario.organisms is None:
        return ()
    columns = [gene.column for gene in body_genes(scenario.organisms)]
    for rival in learners_of(scenario):
        columns += [of_learner(rival.name, each) for each in evolving(find_learner(rival.name, {}))]
    columns.append(MARKER.column)
    for entry in scenario.mechanisms:
        genes = find_mechanism(entry.name, {}).genes
        columns += [of_mechanism(str(entry.label), each) for each in genes]
    return tuple(dict.fromkeys(columns))
