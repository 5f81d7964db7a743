"""Read and validate scenarios. Nothing in this package builds a world or imports Numba.

Start at `loading.py`. A *document* is a scenario's keys as plain dicts and lists, and a *layer* is
one of the documents that are merged to make a scenario.
"""
