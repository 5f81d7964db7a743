description: Earth at five rates of mutation.
steps: 2000
replicates: 8
world: {width: 151, height: 75}
sweep: {organisms.mutation: [0, 0.01, 0.05, 0.2, 0.5]}
