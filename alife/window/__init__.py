"""The window of `alife view`, in pygame."""
