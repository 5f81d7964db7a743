"""The traits that organisms carry in their rows. Genes, which vary by world, are kept beside."""

from alife.traits.body_rule import BodyRule
from alife.traits.genome import Genome
from alife.traits.mind import Mind
from alife.traits.trait import Trait

TRAITS: tuple[type[Trait], ...] = (Mind, BodyRule, Genome)
