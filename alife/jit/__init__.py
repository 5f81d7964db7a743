"""Compile kernels, cache them, run them on threads and give them random draws.

A kernel is a function that Numba compiles and that Python, or a compiled schedule, calls.
"""
