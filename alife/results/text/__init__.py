"""This package puts comparisons into sentences and text tables, for the terminal and report."""
