"""The phases that every law set has, and the parts that its own phases are made of."""
