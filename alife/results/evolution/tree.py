"""A genealogy as a tree in time, through first parents.

Each birth is a fork: the parent goes on along one branch, and the child along the other. So every
tip is an organism, at its death or at the last step.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from alife.results.evolution.genealogy import Genealogy
from alife.terms import NOBODY, Array


class Tree(NamedTuple):
    """Nodes go by number: the tips, and then the forks, each after the two that it leads to."""

    tips: Array  # [node]: an organism's row
    forks: list[tuple[int, int]]
    steps: list[int]  # [node]
    roots: list[tuple[int, int]]  # a node, and the step at which its branch begins
    # A branch of a pruned tree runs through many lives. [stretch, 4]: an organism's row, the node
    # that the stretch leads to, and its first and last step.
    stretches: Array


def tree_of(family: Genealogy, pruned: bool) -> Tree:
    """If `pruned`, the tips are just the survivors."""
    tips = np.flatnonzero(family.survives) if pruned else np.arange(len(family))
    rows = family.ancestry(tips, both_parents=False) if pruned else tips
    steps = np.minimum(family.died[tips], family.last_step).tolist()
    forks, roots, stretches = [], [], list[int]()
    # Going back in time, each organism's line is drawn down to a step, and leads to a node.
    lines = {row: (node, steps[node]) for node, row in enumerate(tips.tolist())}
    for row, parent, born in np.c_[rows, family.parent[rows], family.born[rows]][::-1].tolist():
        node, until = lines.pop(row)
        stretches += row, node, born, until
        if parent == NOBODY:
            roots.append((node, born))
            continue
        if parent in lines:
            later, until = lines[parent]
            stretches += parent, later, born, until
            forks.append((later, node))
            node = len(steps)
            steps.append(born)
        lines[parent] = node, born
    return Tree(tips, forks, steps, roots[::-1], np.array(stretches, np.int64).reshape(-1, 4))


def tips_in_order(tree: Tree) -> Iterator[int]:
    waiting, n_tips = [node for node, _ in reversed(tree.roots)], len(tree.tips)
    while waiting:
        if (node := waiting.pop()) < n_tips:
            yield node
        else:
            waiting += reversed(tree.forks[node - n_tips])


def newick(tree: Tree, names: list[int]) -> Iterator[str]:
    """`names` are the tips'. Separate lineages hang from one root, at the first one's birth."""
    first_step, n_tips = min(born for _, born in tree.roots), len(tree.tips)
    # What is yet to be written: text, or a node with the step at which its branch begins.
    waiting: list[str | tuple[int, int]] = [");\n"]
    for node, _ in reversed(tree.roots):
        waiting += (node, first_step), ","
    waiting[-1] = "("
    while waiting:
        if isinstance(item := waiting.pop(), str):
            yield item
            continue
        node, step = item[0], tree.steps[item[0]]
        if node < n_tips:
            yield f"{names[node]}:{step - item[1]}"
        else:
            left, right = tree.forks[node - n_tips]
            waiting += f"):{step - item[1]}", (right, step), ",", (left, step), "("
