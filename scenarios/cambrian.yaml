# Nothing here names a genome or a way of life. See it with: alife view cambrian
description: An earth where chains of glands evolve from soup, and grow longer in larger bodies.
steps: 30000
world: {width: 129, height: 64}
log: {every: 100, lives: false}
checkpoint: {every: 2500}
organisms:
  tissues:
    chain: {length: 12, energy: 0.4, growth: 1.3, uptake: 0.006}
    shade: 8
    mutation: 0.4
    limits: 1
    prey_above: -1
    muscle_thrust: 3
  level_mutation: 0.12
  energy: {light_falloff: 1.5, level_upkeep: 0.1, bite_share: 0.5}
