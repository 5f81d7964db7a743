"""From one scenario to its variants: sweeps, samples and pairs."""
