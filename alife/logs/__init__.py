"""This package declares the log tables, and has the recorder that fills them from a world."""
