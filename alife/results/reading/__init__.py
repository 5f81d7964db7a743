"""This package reads a run folder's variants and tables, and filters and sums them."""
