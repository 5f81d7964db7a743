"""Represent, read and write the two-state rules on a 3 x 3 block of cells."""
