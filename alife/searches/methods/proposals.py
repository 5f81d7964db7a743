"""Ask Optuna which settings a search for the best should try next."""

import warnings

import numpy as np

from alife.terms import Array


def promising_places(places: Array, scores: Array, n: int, rng: np.random.Generator) -> Array:
    """Return `n` settings that are like the best ones so far, and unlike the rest.

    Settings are given as float[setting, key], with each key's range scaled to run from 0 to 1.
    A higher score is better. The sampler is Optuna's tree-structured Parzen estimator.
    """
    import optuna  # which is slow to import, and which other kinds of search do not need

    keys = {str(i): optuna.distributions.FloatDistribution(0, 1) for i in range(places.shape[1])}
    tried = [
        optuna.trial.create_trial(
            params=dict(zip(keys, place.tolist(), strict=True)),
            distributions=dict(keys),
            value=float(score),
        )
        for place, score in zip(places.clip(0, 1), scores, strict=True)
    ]
    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.WARNING)  # or it announces every new study
    with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
        seed = int(rng.integers(2**31))
        sampler = optuna.samplers.TPESampler(seed=seed, multivariate=True, constant_liar=True)
        study = optuna.create_study(direction="maximize", sampler=sampler)
    optuna.logging.set_verbosity(verbosity)
    study.add_trials(tried)
    return np.array([[*study.ask(dict(keys)).params.values()] for _ in range(n)])
