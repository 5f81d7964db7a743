# The bodies are animals like those that evolve in `eden`, and cannot mutate: only learning differs.
description: Each learner against its frozen copy, in an arena with tissues.
extends: arena
seed: 3001
world: {width: 121, height: 60}
start: {founders: 100}
organisms:
  tissues:
    genome: with 4-6 -> muscle; any cell -> mouth
    mutation: 0
sweep:
  organisms.learners:
    - [bayes, {name: bayes, label: frozen, learning: false}]
    - [genetic, {name: genetic, label: frozen, learning: false}]
    - [analogy, {name: analogy, label: frozen, learning: false}]
    - [rules, {name: rules, label: frozen, learning: false}]
    - [gradient, {name: gradient, label: frozen, learning: false}]
    - [process, {name: process, label: frozen, learning: false}]
    - [market, {name: market, label: frozen, learning: false}]
    - [clan, {name: clan, label: frozen, learning: false}]
    - [regulation, {name: regulation, label: frozen, learning: false}]
    - [ecology, {name: ecology, label: frozen, learning: false}]
