description: An earth where ever longer chains of glands evolve from soup.
steps: 30000
world: {width: 129, height: 64}
log: {every: 100, lives: false}
checkpoint: {every: 5000}
organisms:
  tissues:
    chain: {length: 12, energy: 1, growth: 1.25, uptake: 0.02}
    mutation: 0.3
    limits: 0.5
    shade: 4
    prey_above: -1
    muscle_thrust: 3
    wear: 0.01
  level_mutation: 0.12
  energy: {light_falloff: 1.5, level_upkeep: 0.1, bite_share: 0.5}
