"""Read YAML text, zips and Python values into documents, and merge and validate those."""
