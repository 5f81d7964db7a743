"""Hold the cells, climate, regions and food of a running world."""
