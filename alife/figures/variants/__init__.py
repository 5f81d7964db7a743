"""Draw the figures that compare one measure between the variants of a batch."""
