"""Define the methods of search, which work on plain numbers and know nothing of worlds."""
