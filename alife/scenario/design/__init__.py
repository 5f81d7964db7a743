"""Turn one scenario into its variants, by a sweep or a sample."""
