# A search over five of cambrian's keys. Its gain is over the values given here.
extends: cambrian
name: cambrian-tuning
steps: 10000
log: {every: 250}
organisms:
  tissues:
    chain: {energy: 1, growth: 1.25, uptake: 0.02}
    mutation: 0.3
    limits: 0.5
    shade: 4
    wear: 0.01
search:
  maximise: goals.py:conversions_among_many_levels
  keys:
    organisms.tissues.chain.growth: [1, 1.6]
    organisms.tissues.chain.uptake: {from: 0.005, to: 0.2, log: true}
    organisms.tissues.mutation: [0.1, 0.7]
    organisms.tissues.limits: [0.3, 1]
    organisms.tissues.shade: {from: 1, to: 8, log: true}
  runs: 96
