description: The climb to the top level, with merging and with mutation alone.
steps: 2000
replicates: 20
world: {width: 151, height: 75}
sweep: {organisms.merging: [false, true]}
