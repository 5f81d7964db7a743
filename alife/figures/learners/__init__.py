"""Draw the figures that compare learners in contests and trials, and specimens in assays."""
