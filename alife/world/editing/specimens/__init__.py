"""Taking a specimen of an organism, and releasing copies of one into a world."""
