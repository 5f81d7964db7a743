"""What the learners' twins share: picking a move, and judging it against the usual."""

import numpy as np
from twins.chance import below, uniform

UNITS = np.array([2, 1, 4, 1, 8, 1.5, 0.5, 1, 2, 1, 1.5, 4, 3, 1.5, 1.5, 0.5, *[1] * 8])


def scaled(seen):
    return seen / UNITS[: seen.shape[-1]]


def best(scores, key):
    tied = np.flatnonzero(np.isclose(scores, np.max(scores), rtol=1e-7, atol=0))
    return tied[below(key, 0, len(tied))]


def best_or_whim(scores, key, curiosity, experience):
    return below(key, 2, 6) if uniform(key, 1) < curiosity / (1 + experience) else best(scores, key)


def contrast(me, seen):
    return scaled(seen - me.usual_view)


def appraise(me, lesson):
    gain = lesson.reward - me.usual_reward
    me.n_moves += 1
    me.usual_reward += gain / min(me.n_moves, 12)
    me.usual_view += (lesson.observed - me.usual_view) / min(me.n_moves, 12)
    return gain


def digest(me, lesson):
    knows_the_usual = me.n_moves > 0
    return contrast(me, lesson.observed) * knows_the_usual, appraise(me, lesson) * knows_the_usual


def survey(me, seen):
    me.n_surveys, mean = min(me.n_surveys + 1, 12), seen.mean(axis=0, dtype=float)
    if me.n_moves == 0:
        me.usual_view = mean.copy()
    unusual = mean - me.usual_surroundings
    me.surroundings = scaled(unusual) * (me.n_surveys > 1)
    me.usual_surroundings += unusual / me.n_surveys


def describe(me, seen):
    return np.concatenate([contrast(me, seen) - me.surroundings, me.surroundings])


def in_hindsight(me, is_young, move, gain, worth, teach):
    if is_young:
        return teach(move, gain)
    if me.has_last:
        teach(me.last_move, me.last_gain + me.foresight * worth)
    me.last_move, me.last_gain, me.has_last = move, gain, 1
    return None
