"""Following organisms and counting those that change band, from plain lists of the living."""

from collections import Counter

from twins.chance import below, key_for, named


def follow(followed, living, n_wanted, seed, step):
    """Return the ids that are followed at a step, given those of the step before."""
    followed = [each for each in followed if each in living]
    others = sorted(set(living) - set(followed))
    key = key_for(seed, step, named("following"))
    while others and len(followed) < n_wanted:
        followed.append(others.pop(below(key, len(followed), len(others))))
    return sorted(followed)


def count_crossings(before, after):
    """Count by pair of bands. Each argument has the band of each living organism, by id."""
    pairs = ((before[each], after[each]) for each in before.keys() & after.keys())
    return Counter(pair for pair in pairs if pair[0] != pair[1])
