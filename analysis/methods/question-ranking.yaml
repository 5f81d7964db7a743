extends: arena
steps: 400
replicates: 20
world: {width: 101, height: 50}
start: {founders: 60}
sweep:
  organisms.learners: {pairs: [bayes, rules, process, greedy]}
