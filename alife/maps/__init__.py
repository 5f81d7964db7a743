"""From a scenario's pictures, grids and circles to what lies under each cell."""
