"""Define the laws of a world: a module of kernels for each phase of a step, and their order."""
