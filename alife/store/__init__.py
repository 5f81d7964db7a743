"""Read and write run folders, checkpoints of any format version, and a user's text and images.

`layout` says where things are in a run folder. `writer` is the one way to change one, and `reader`
the one way to read it.
"""
