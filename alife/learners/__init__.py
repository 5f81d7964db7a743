"""Choose organisms' moves, through the `Learner` protocol, its engine and the built-in learners."""
