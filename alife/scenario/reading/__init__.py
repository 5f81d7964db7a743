"""Read a scenario's keys from YAML text, zips or Python values, and merge and validate them."""
