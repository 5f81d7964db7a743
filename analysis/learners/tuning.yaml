# One learner at a time, with the two yardsticks, in a garden a fifth the size of the report card's.
extends: trials
description: Every learner, tuned for its mean score over the five trials.
seed: 1
world: {width: 45}
start: {founders: 72}
organisms: {learners: [bayes]}
search:
  tune: [bayes, genetic, analogy, rules, gradient, process, market, clan, regulation, ecology]
  runs: 7500
