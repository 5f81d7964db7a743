"""Work out who descends from whom in a finished run.

An organism is identified by its row number in the table `lives`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import pandas as pd

from alife.errors import InputError
from alife.organisms.trait import Trait
from alife.organisms.traits.body_rule import form_numbers
from alife.organisms.traits.listed import TRAITS
from alife.results.evolution.tree import Tree
from alife.results.reading.reader import Reader
from alife.terms import NOBODY, Array

PEDIGREE = ("parent", "other_parent", "born", "died", "level")
FORM_COLUMNS = (*PEDIGREE, *(trait.name for trait in TRAITS))
# The genomes are left out, since a long run's are vast.
SPECIES_COLUMNS = (*PEDIGREE, "mind_level", "species", "variety")


class Genealogy:
    """A genealogy holds the parents, births and deaths of all the organisms of one run.

    Rows are in order of birth, so a parent comes before its children. A branched run does not hold
    the parents of those it began with, so they count as having none.
    """

    def __init__(self, lives: pd.DataFrame, first_step: int, last_step: int) -> None:
        self.lives, self.first_step, self.last_step = lives, first_step, last_step
        self.born, self.survives = lives["born"].to_numpy(), lives["died"].isna().to_numpy()
        self.died = lives["died"].to_numpy(np.int64, na_value=last_step + 1)
        ids = lives["id"].to_numpy()
        row_of = np.full(ids.max(initial=0) + 2, NOBODY)  # by id, and last for NOBODY
        row_of[ids] = np.arange(len(ids))
        self.parent, self.other_parent = (
            row_of[lives[name].to_numpy(np.int64, na_value=NOBODY)]
            for name in ("parent", "other_parent")
        )

    @classmethod
    def of(cls, reader: Reader, run: str, columns: Sequence[str] | None = FORM_COLUMNS) -> Self:
        """Read a finished run's genealogy, with these columns of `lives`, or all for None."""
        if run not in reader.finished:
            raise InputError(f"{run} is not finished, so its living are missing. Finish it first.")
        reader.check_lives([run])
        lives = reader.read("lives", columns, [run])
        return cls(lives, reader.first_step(run), reader.last_step(run))

    def __len__(self) -> int:
        return len(self.lives)

    @property
    def kinds(self) -> list[type[Trait]]:
        """Return the class of each heritable trait whose column was read into this genealogy."""
        return [kind for kind in TRAITS if kind.name in self.lives]

    @cached_property
    def traits(self) -> Array:
        """Return every organism's heritable traits as integers, in an array [trait, organism].

        The first trait is the level. The rest are in the order of the genealogy's property `kinds`.
        """
        rows = [self.lives["level"].to_numpy()]
        for trait in (kind() for kind in self.kinds):
            codes, values = pd.factorize(self.lives[trait.name])
            numbers = range(len(values)) if trait.is_renumbered else map(trait.read, values)
            rows.append(np.array([*numbers, trait.absent])[codes])
        return np.array(rows, np.int64)

    @cached_property
    def forms(self) -> Array:
        """Return each organism's form (level, mind level and body rule) as one number."""
        return form_numbers(*self.traits[:3])

    @cached_property
    def species(self) -> Array:
        """Return each organism's species at the end of its life, as an integer code."""
        return self.lives["species"].astype("category").cat.codes.to_numpy(np.int64)

    def alive_at(self, step: int) -> Array:
        """Return the genealogy's row numbers for the organisms that were alive at a step."""
        n_born = np.searchsorted(self.born, step, "right")
        n_gone = np.searchsorted(self._all_dead_by, step, "right")
        return n_gone + np.flatnonzero(self.died[n_gone:n_born] > step)

    @cached_property
    def _all_dead_by(self) -> Array:
        """Return, for each organism, the step by which it and all born before it have died."""
        return np.maximum.accumulate(self.died)

    def ancestry(self, rows: Array, both_parents: bool, since: int = -1) -> Array:
        """Return the sorted row numbers, in the genealogy, of some organisms and their ancestors.

        The parents of an organism that was born at or before step `since` are not followed.
        """
        is_found, found = np.zeros(len(self), bool), [rows]
        while len(rows):
            is_found[rows] = True
            rows = rows[self.born[rows] > since]
            rows = np.append(self.parent[rows], self.other_parent[rows] if both_parents else rows)
            rows = np.unique(rows[(rows != NOBODY) & ~is_found[rows]])
            found.append(rows)
        return np.sort(np.concatenate(found))

    def nearest(self, is_marked: Array) -> Array:
        """Find every organism's nearest ancestor among those that the mask `is_marked` picks.

        Return the ancestors' row numbers in the genealogy. An organism counts as its own ancestor,
        and only the first of two parents is followed. If no ancestor is marked, the earliest is
        given.
        """
        is_end = is_marked | (self.parent == NOBODY)
        found = np.where(is_end, np.arange(len(self)), self.parent)
        while not is_end[found].all():
            found = found[found]
        return found

    def tree_of_forms(self, forms: Iterable[int]) -> Tree[int]:
        """Return a tree that shows which of these forms descends from which.

        A form's parent is found from its first organism: it is the form of the nearest ancestor
        that has one of these forms.
        """
        is_shown = np.isin(self.forms, list(forms))
        shown, nearest = np.flatnonzero(is_shown), self.nearest(is_shown)
        parents = {}
        for row in shown[~pd.Index(self.forms[shown]).duplicated()]:
            parent = self.parent[row]
            source = None if parent == NOBODY else int(self.forms[nearest[parent]])
            parents[int(self.forms[row])] = source
        return Tree(parents)


class Phylogeny(NamedTuple):
    """A phylogeny is a genealogy as a binary tree in time, through first parents.

    Each birth is a fork: the parent goes on along one branch, and the child along the other. So
    every tip is an organism, at its death or at the last step. Nodes go by number: the tips, and
    then the forks, each after the two nodes that it leads to.
    """

    tips: Array  # [node]: an organism's row
    forks: list[tuple[int, int]]
    steps: list[int]  # [node]
    roots: list[tuple[int, int]]  # a node, and the step at which its branch begins
    # A branch of a pruned tree runs through many lives. [stretch, 4]: an organism's row, the node
    # that the stretch leads to, and its first and last step.
    stretches: Array


def phylogeny_of(family: Genealogy, pruned: bool) -> Phylogeny:
    """Build a binary tree of descent, in which each birth is a fork, from a run's genealogy.

    Every organism is a tip of the tree or, if `pruned` is true, only those alive at the end.
    """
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
    return Phylogeny(tips, forks, steps, roots[::-1], np.array(stretches, np.int64).reshape(-1, 4))


def tips_in_order(tree: Phylogeny) -> list[int]:
    """Return the tips of a tree of descent, in the order in which to draw them."""
    n_tips = len(tree.tips)
    parents: dict[int, int | None] = dict.fromkeys(node for node, _ in tree.roots)
    for fork, (parents_line, childs_line) in enumerate(tree.forks, n_tips):
        parents[childs_line] = parents[parents_line] = fork
    return [node for node in Tree(parents).drawing_order() if node < n_tips]


def newick(tree: Phylogeny, names: list[int]) -> Iterator[str]:
    """Yield a phylogeny's text in the Newick format, piece by piece.

    `names` has a name for each tip. Separate lineages hang from one root, at the first one's birth.
    """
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
