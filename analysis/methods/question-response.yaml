steps: 1000
replicates: 10
world: {width: 81, height: 40}
sweep:
  organisms.mutation: {from: 0.001, to: 0.3, n: 7, log: true}
