description: Food chains of one to five levels, with hunting and, as the control, with none.
steps: 800
seed: 3101
replicates: 10
world: {width: 101, height: 50}
sweep:
  organisms.max_level: [1, 2, 3, 4, 5]
  organisms.prey_gap: [1, 0]
