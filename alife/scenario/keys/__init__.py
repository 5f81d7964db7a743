"""Define every key of a scenario, with its default, its limits and its description."""
