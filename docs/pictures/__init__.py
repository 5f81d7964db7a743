"""Draw the manual's pictures of worlds and of the viewer. Each module has a `draw` function."""
