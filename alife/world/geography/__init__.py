"""What the field is like: its ground, its soil and its climate."""
