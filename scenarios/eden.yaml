# Nothing here names a shape, a role or a way of life. See it with: alife view eden
description: An earth where plants, shells, muscles and hunters evolve from soup.
steps: 6000
log: {every: 20}
checkpoint: {every: 1000}
organisms:
  tissues: true
  level_mutation: 0.12
  energy: {light_falloff: 1.5}
