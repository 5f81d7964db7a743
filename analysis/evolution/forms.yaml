# The shipped variants, and each again with every body held to the starting rule.
extends: forms-world.yaml
name: forms-study
seed: 1001
replicates: 5
log: {every: 50}
sweep:
  - name: S456 in the middle
  - name: S12 in the middle
    <<: &exchanged
      climate.north.rule: B3/S456
      climate.middle.rule: B3/S12
      climate.south.rule: B3/S456
  - {name: "S456 in the middle, fixed rule", organisms.body_rule.mutation: 0}
  - {name: "S12 in the middle, fixed rule", organisms.body_rule.mutation: 0, <<: *exchanged}
