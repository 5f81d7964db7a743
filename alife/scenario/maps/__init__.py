"""Read a scenario's map files, and find each cell's region and multipliers of light and spores."""
