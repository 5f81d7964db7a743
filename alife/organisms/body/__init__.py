"""A body on the lattice: its cells, its pieces, what it touches and what it sees."""
