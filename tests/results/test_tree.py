"""The tree of descent that the figures and the page share."""

from alife.results.evolution.tree import Tree

# a -> b -> (d -> f, e), a -> c, and x, whose parent is not known
TREE = Tree({"a": None, "b": "a", "c": "a", "x": "lost", "d": "b", "e": "b", "f": "d"})


def test_ancestors():
    assert list(TREE.ancestors("f")) == list("dba")
    assert list(TREE.ancestors("x")) == []
    assert TREE.with_ancestors("fbx") == list("abxdf")


def test_forks_are_where_the_chosen_lines_part():
    assert TREE.forks("fx") == []
    assert TREE.forks("fe") == ["b"]
    assert TREE.forks("fec") == ["a", "b"]


def test_a_node_hangs_from_its_nearest_ancestor_among_the_chosen():
    assert TREE.among("fcb").parents == {"b": None, "c": None, "f": "b"}


def test_the_youngest_child_is_drawn_next_to_its_parent():
    assert TREE.drawing_order() == list("acbedfx")
    assert TREE.drawing_order(nested=True) == list("accbeedffdbaxx")


def test_a_long_line_from_node_zero():
    line = Tree({node: node - 1 for node in range(5000)})
    assert line.drawing_order() == list(range(5000))
    assert line.among([0, 4999]).parents == {0: None, 4999: 0}
