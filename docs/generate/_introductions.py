"""Introduce each section of the page of scenario keys. The sections are named by their headings."""

INTRODUCTIONS = {
    "The top level": "These keys stand at the top of a scenario's file.",
    "world": "The *field* is the grid of cells on which everything happens. A *cellular automaton* "
    "runs on it: in each step, a rule decides from each cell's neighbours whether that cell is "
    "live or dead.",
    "climate": "The climate is a list of *bands*, from north to south, and each band has these "
    "keys. `earth`, `barren` and `lush` are ready-made lists of five.",
    "geography": "Geography lays *regions* over the bands, and can vary the light and the spores "
    "from cell to cell. [Maps](maps.md) describes the files that it reads.",
    "geography.regions": "Each region in the list has these keys. It says where it lies with "
    "`colour`, `value`, `circle` or `cells`. If the first region has none of them, it covers the "
    "whole field.",
    "geography.regions.N.circle": "These keys place a round region, with no need for a map.",
    "seasons": "With seasons, the bands' climates slide north and south over the field in a "
    "yearly cycle.",
    "start": "A new world begins with random live cells or a pattern, and with any *founders*, "
    "which are its first organisms. The last five keys are for a scenario that goes on from a "
    "stored world instead.",
    "organisms": "An organism is a body of connected cells with energy, a *level* and a *learner*, "
    "which chooses its moves. Higher levels are faster, see further and grow larger. "
    "[The world](../model/world.md) explains the laws that these keys tune.",
    "organisms.learners": "If `organisms.learners` is a list, each entry is a *rival* with these "
    "keys. A name alone is short for `{name: NAME}`. `organisms.reference` is written in the same "
    "way.",
    "organisms.food": "With this section, each cell of the ground is red or blue for good, and a "
    "wild cell has the colour of its ground.",
    "organisms.energy": "An organism gains energy from light, from biting other bodies, and from "
    "eating *wild* cells, which are live cells that belong to nobody. It starves if it runs out.",
    "organisms.genes": "Every organism has these two genes. The keys give their values in an "
    "organism with no parent, and from there they evolve.",
    "organisms.arising": "A connected cluster of wild cells that lasts long enough becomes an "
    "organism of level 1. So life can begin with no founders, and can return after it has died "
    "out.",
    "organisms.mind": "With this section, an organism's *mind level* sets its vision and, under "
    "`learners: ladder`, its learner. It [evolves](../model/bodies.md) apart from the body's "
    "level.",
    "organisms.body_rule": "With this section, each body has [a rule](../model/bodies.md) that "
    "decides its shape. A rule alone, as in `body_rule: B23/S12`, is short for `{start: B23/S12}`.",
    "organisms.tissues": "With [tissues](../model/tissues.md), each cell of a body has a *role*: "
    "plain, leaf, mouth, muscle or shell. The organism's *genome* is a list of rules that says "
    "which cell gets which.",
    "organisms.tissues.chain": "[The chain](../model/substances.md#the-chain) adds the role "
    "`gland`. Eating brings a body a substance, which a gland of kind 1 converts for energy. A "
    "gland of kind 2 converts what that one makes, and so on.",
    "organisms.tissues.substances": "Each [substance](../guides/substances.md) has a name of your "
    "choice, with these keys under it. A substance lies on the ground, which is divided into "
    "*tiles* of about 8 by 8 cells, and bodies hold stores of it. `NAME: false` takes out an "
    "inherited substance.",
    "organisms.tissues.roles": "Each [role](../guides/roles.md) has a name of your choice, with "
    "these keys under it. The defaults are those of a new role. List one of the usual five to "
    "change it, as in `shell: {upkeep: 0.1}`. `NAME: false` takes out an inherited role.",
    "species": "Organisms that are alike form a *variety*, and a variety that lasts is counted as "
    "a [species](../model/species.md).",
    "mechanisms": "A [mechanism](../guides/mechanisms.md) is a piece of code that adds a law or a "
    "measurement. Each entry of the list has these keys, and a name alone is short for "
    "`{name: NAME}`.",
    "events": "Each [event](events.md) in the list has these keys. It needs at least one of `set`, "
    "`kill`, `place`, `erase` and `draw`.",
    "events.N.kill": "These keys say which organisms an event kills.",
    "events.N.place": "These keys say which organisms an event adds, and where.",
    "log": "A run writes [tables](tables.md) about its world. These keys never change what happens "
    "in that world.",
    "checkpoint": "A [checkpoint](folders.md#checkpoints) is a saved world, from which a stopped "
    "run goes on. The tables are written at each one.",
    "sweep": "A [sweep](scenarios.md#sweeps) runs several *variants* of a scenario. Give it keys, "
    "each with a list of values, to run every combination. Or give it a list of variants, each "
    "with a `name` and the keys that it changes. Besides the scenario's own keys, it takes this "
    "one.",
    "A range": "A range can stand for a list of values in a sweep, as in `{from: 0, to: 1, n: 5}`. "
    "It also gives a key's limits in a sample or a search.",
    "Pairs of learners": "In a sweep, `organisms.learners: {pairs: [bayes, rules, greedy]}` makes "
    "a variant for each pair of rivals.",
    "sample": "A [sample](scenarios.md#samples) spreads a given number of variants over the ranges "
    "of several keys, where every combination would be too many to run.",
    "search": "A [search](searches.md) chooses its own runs, to answer one question about a "
    "[measure](measures.md). Give exactly one of the first five keys. The last five are "
    "[filters](measures.md#filters). `match` takes its filters from the target's rows instead, and "
    "`tune` takes neither `level` nor `learner`.",
    "replicates": "In place of a number, `replicates` can have these keys. Replicates are then "
    "added until the mean of a [measure](measures.md) is known precisely enough in every variant.",
}
