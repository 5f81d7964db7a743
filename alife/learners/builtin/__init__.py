"""Define the built-in learners, with a module for each that learns and one for the baselines.

`habit`, `hindsight` and `rulebook` are parts that several learners share. In all these modules:

- `around` is what one organism sees, float32[feature, direction], and `n` counts its features;
- `state` is its row of memory, and `shared` is the row that its whole label shares;
- the *usual* reward and features are running means over the organism's recent moves;
- a move's *gain* is its reward less the usual one, and its *terms* are the inputs of a model;
- a *lesson* is one move that has been learned from.
"""
