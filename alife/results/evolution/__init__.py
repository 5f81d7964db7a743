"""This package works out descent: genealogies, trees, species and the MODES measures."""
