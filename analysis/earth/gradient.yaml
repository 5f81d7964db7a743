description: Earth with each of its bands' three differences kept or made even, in all eight ways.
steps: 1200
seed: 3001
replicates: 10
world: {width: 121, height: 60}
# A variant is named for what still differs. Even light and spores are earth's means by area, and
# the even rule is that of the temperate bands.
sweep:
  - {name: rule + spores + light}
  - name: spores + light
    <<: &even-rule
      climate.north polar.rule: B3/S23
      climate.equator.rule: B3/S23
      climate.south polar.rule: B3/S23
  - name: rule + light
    <<: &even-spores
      climate.north polar.spores: 0.086
      climate.north temperate.spores: 0.086
      climate.equator.spores: 0.086
      climate.south temperate.spores: 0.086
      climate.south polar.spores: 0.086
  - name: rule + spores
    <<: &even-light
      climate.north polar.light: 0.42
      climate.north temperate.light: 0.42
      climate.equator.light: 0.42
      climate.south temperate.light: 0.42
      climate.south polar.light: 0.42
  - {name: rule, <<: [*even-spores, *even-light]}
  - {name: spores, <<: [*even-rule, *even-light]}
  - {name: light, <<: [*even-rule, *even-spores]}
  - {name: nothing, <<: [*even-rule, *even-spores, *even-light]}
