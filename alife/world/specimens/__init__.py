"""Keep organisms outside any world as specimens, and put copies of them into worlds.

`specimen.py` has the class. `taking.py` makes one from a living organism, `fitting.py` checks it
against a world, `releasing.py` places copies of it, and `regrowing.py` gives it another genome.
"""
