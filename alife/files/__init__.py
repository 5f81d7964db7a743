"""Archives of arrays, text, and writing that is all or nothing."""
