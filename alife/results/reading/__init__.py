"""A run folder's variants and tables, filtered and summed."""
