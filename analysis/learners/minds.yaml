extends: minds
description: The world `minds`, from a cue that may change at every step to none.
seed: 6001
replicates: 10
log: {every: 100, lives: false}
checkpoint: {every: 3000}
inherit_sweep: false
sweep:
  organisms.learning: [true, false]
  organisms.food.cue: [1, 10, 30, 100, 300, 1000, 0]
