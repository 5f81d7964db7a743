"""Describe a body on the lattice: its cells, their roles, its pieces, and its shape as text."""
