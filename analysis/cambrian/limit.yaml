# A chain of 32, which is longer than the 24 cells of a usual full-grown body of level 10.
extends: cambrian
name: cambrian-limit
seed: 9201
replicates: 5
steps: 45000
log: {every: 250}
organisms: {tissues: {chain: {length: 32}}}
sweep:
  - {name: usual}
  - {name: twice as large, organisms.full_size: [12, 16, 20, 24, 28, 32, 36, 40, 44, 48]}
