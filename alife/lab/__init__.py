"""Run, classify and collide Life patterns, and cross and breed rules.

The names here are the public interface, which docs/reference/python-lab.md describes.
"""

from alife.automaton.patterns.files import format_pattern, parse_pattern, write_pattern
from alife.automaton.patterns.pattern import Pattern
from alife.automaton.rules.files import format_rule, load_rule, write_rule
from alife.automaton.rules.table import Rule
from alife.lab.arranging import combine, shifted, turned
from alife.lab.breeding import Bred, breed, cross
from alife.lab.classifying import Classification, classify
from alife.lab.colliding import collide, collision
from alife.lab.images import add_noise, apply_rule, read_image, sample_page, write_image
from alife.lab.named_patterns import catalogue, load_pattern
from alife.lab.running import run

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
