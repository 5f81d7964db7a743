"""Every key of a scenario, by section, with its default and its limits."""
