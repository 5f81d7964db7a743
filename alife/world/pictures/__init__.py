"""Draw a world's field as pixels, for the browser page, for films and for maps in figures.

A `Scene` is the field at one moment. `colouring.py` gives each of its cells a colour, a `Camera`
says which cell each pixel shows, and a `Renderer` draws the two. Nothing here needs Numba.
"""
