"""Read and write Life patterns. The module `files` handles any of the formats."""
