"""Run many worlds: plan a batch, hand its runs to workers, and build assays."""
