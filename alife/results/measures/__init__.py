"""From the logs to one number for each run, and comparisons of those numbers."""
