# The two controls settle sooner than `gaia` does.
extends: gaia
name: gaia-study
steps: 10000
seed: 2001
replicates: 5
log: {every: 20}
sweep:
  - name: gaia
  - name: earth
    steps: 2000
    seasons: false
    organisms:
      {body_rule: false, mind: false, armour: false, compact_light: false, level_mutation: false}
    organisms.energy: {light_falloff: 2, level_upkeep: 0.03}
  - {name: no armour, steps: 4000, organisms.armour: false}
