description: Earth, and earths that each lack one of the differences between the bands.
steps: 2000
replicates: 10
world: {width: 151, height: 75}
sweep:
  - name: earth
  - name: no light
    climate.north temperate.light: 0
    climate.equator.light: 0
    climate.south temperate.light: 0
  - name: no spores
    climate.north temperate.spores: 0
    climate.equator.spores: 0
    climate.south temperate.spores: 0
  - name: rules exchanged
    climate.north polar.rule: B4/S34
    climate.equator.rule: B2/S12
    climate.south polar.rule: B4/S34
