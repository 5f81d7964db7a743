"""Give `World` what it needs to be a Mesa model: agents, a clock, seeds and collected data."""
