"""This package has estimates, intervals and tests on plain arrays, with no run folders."""
