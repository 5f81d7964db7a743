"""List the traits that have a field in each organism's row.

Genes are not listed, since they differ from world to world and have an array of their own.
"""

from alife.organisms.genome.pool import Genome
from alife.organisms.trait import Trait
from alife.organisms.traits.body_rule import BodyRule
from alife.organisms.traits.mind import Mind

TRAITS: tuple[type[Trait], ...] = (Mind, BodyRule, Genome)
