"""The Life lab: run, classify and collide patterns, and cross and breed rules.

docs/lab.md is the manual. The names here are the public interface.
"""

from alife.lab.arranging import combine, shifted, turned
from alife.lab.behaviour.classifying import Classification, classify
from alife.lab.behaviour.colliding import collide, collision
from alife.lab.cleaning.breeding import Bred, breed, cross
from alife.lab.cleaning.images import add_noise, apply_rule, read_image, sample_page, write_image
from alife.lab.field import run
from alife.lab.named_patterns import catalogue, load_pattern
from alife.patterns.files import format_pattern, parse_pattern, write_pattern
from alife.patterns.pattern import Pattern
from alife.rules.files import format_rule, load_rule, write_rule
from alife.rules.table import Rule

__all__ = [
    "Bred",
    "Classification",
    "Pattern",
    "Rule",
    "add_noise",
    "apply_rule",
    "breed",
    "catalogue",
    "classify",
    "collide",
    "collision",
    "combine",
    "cross",
    "format_pattern",
    "format_rule",
    "load_pattern",
    "load_rule",
    "parse_pattern",
    "read_image",
    "run",
    "sample_page",
    "shifted",
    "turned",
    "write_image",
    "write_pattern",
    "write_rule",
]
