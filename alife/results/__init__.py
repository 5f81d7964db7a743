"""This package reads run folders, and measures and compares runs. It needs no Numba or Mesa."""
