"""Find ancestors, forks and the order of drawing in a tree of descent.

The figures and the live page all use this, for species, forms and organisms. It reads no logs.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Generic, TypeVar

Node = TypeVar("Node", bound=Hashable)


class Tree(Generic[Node]):
    """A tree gives each node's parent. It may have several roots, whose parent is None.

    Give the nodes from oldest to youngest. One whose parent is not among them becomes a root, as
    happens at the start of a branched run.
    """

    def __init__(self, parents: Mapping[Node, Node | None]) -> None:
        self.parents = {node: each if each in parents else None for node, each in parents.items()}

    def ancestors(self, node: Node) -> Iterator[Node]:
        """Yield the node's parent, then its grandparent, and so on up to its root."""
        while (parent := self.parents[node]) is not None:
            yield (node := parent)

    def with_ancestors(self, nodes: Iterable[Node]) -> list[Node]:
        """Return the given nodes of a tree together with all their ancestors, oldest first."""
        found = set(nodes)
        for node in list(found):
            for ancestor in self.ancestors(node):
                if ancestor in found:
                    break
                found.add(ancestor)
        return [node for node in self.parents if node in found]

    def forks(self, nodes: Iterable[Node]) -> list[Node]:
        """Return the nodes of a tree at which the lines of descent to the given nodes split."""
        n_lines = Counter(self.parents[node] for node in self.with_ancestors(nodes))
        return [node for node, n in n_lines.items() if node is not None and n > 1]

    def among(self, nodes: Iterable[Node]) -> "Tree[Node]":
        """Return a smaller tree of just the given nodes, each under its nearest kept ancestor."""
        kept = set(nodes)
        return Tree(
            {
                node: next((each for each in self.ancestors(node) if each in kept), None)
                for node in self.parents
                if node in kept
            }
        )

    def drawing_order(self, nested: bool = False) -> list[Node]:
        """Return a tree's nodes in the order to draw them, each before its descendants.

        Roots go from oldest to youngest. Children go from youngest to oldest, so that the line to
        one crosses none of the others. If `nested` is true, each node comes again after its
        descendants.
        """
        children = defaultdict(list)
        for node, parent in self.parents.items():
            children[parent].append(node)
        order, waiting = [], [(root, True) for root in reversed(children[None])]
        while waiting:  # with no recursion, since a line of organisms can be very long
            node, is_first_visit = waiting.pop()
            order.append(node)
            if is_first_visit:
                waiting += [(node, False)] * nested
                waiting += [(child, True) for child in children.get(node, ())]
        return order
