"""A body on the lattice: its cells, its pieces, and what it touches."""
