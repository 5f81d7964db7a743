steps: 500
world: {width: 81, height: 40}
sample:
  n: 128
  method: sobol
  keys:
    organisms.energy:       # from half of each default to twice it
      food: [0.5, 2]
      bite: [0.75, 3]
      new_cell: [0.5, 2]
      keep_cell: [0.1, 0.4]
      cell_upkeep: [0.01, 0.04]
      move: [0.0025, 0.01]
