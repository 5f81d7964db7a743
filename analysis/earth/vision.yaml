description: Vision is a multiple of speed, plus one cell. Earth's own ratio is 2.
seed: 3001
steps: 2000
world: {width: 121, height: 60}
parameters: {ratio: 2}
organisms:
  vision: =ratio * (level - 1) + 1
log: {every: 50}
search:
  maximise: mean_level
  keys: {parameters.ratio: [0, 6]}
  runs: 160
