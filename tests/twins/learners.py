"""Each built-in learner for one organism, in plain NumPy.

`me` holds the organism's settings and memory, and `we` what it shares. `choose` returns a
direction, or REST, and `study` changes `me` and `we`.
"""

import numpy as np
from twins.chance import bell, below, uniform
from twins.habits import (
    UNITS,
    appraise,
    best,
    best_or_whim,
    contrast,
    describe,
    digest,
    in_hindsight,
    scaled,
    survey,
)

FOOD, PREY, ROOM, _, FOOD_BEYOND, PREY_BEYOND, PREDATOR, *_, EQUATORWARD, _ = range(13)
REST = 6


def width(me):
    return len(me.usual_view)


class Learner:
    def study(self, me, we, lesson):
        pass

    def study_all(self, selves, shared, lessons):
        """Let each study its own move, oldest first."""
        for each in zip(selves, shared, lessons, strict=True):
            self.study(*each)


class Still(Learner):
    def choose(self, me, we, seen, own):
        return REST


class Oracle(Learner):
    def choose(self, me, we, seen, own):
        scores = np.where(seen[:, ROOM], seen[:, -1] + we.beyond * seen[:, FOOD_BEYOND], -np.inf)
        return best(scores, own.key) if seen[:, [FOOD, FOOD_BEYOND]].sum() >= we.leave else REST


class Random(Learner):
    def choose(self, me, we, seen, own):
        drawn = self.draw(me, seen, own.key)
        return next((d % 6 for d in range(drawn, drawn + 6) if seen[d % 6, ROOM] > 0), drawn)

    def draw(self, me, seen, key):
        return below(key, 2, 6)


class Drift(Random):
    def draw(self, me, seen, key):
        weights = 1 + me.pull * seen[:, EQUATORWARD]
        return np.searchsorted(weights.cumsum(), uniform(key, 2) * weights.sum())


class Greedy(Random):
    def choose(self, me, we, seen, own):
        beyond = seen[:, FOOD_BEYOND] + me.prey * seen[:, PREY_BEYOND]
        scores = seen[:, FOOD] + me.prey * seen[:, PREY] + me.beyond * beyond
        possible = (seen[:, ROOM] > 0) | (seen[:, PREY] > 0)
        return best(np.where(possible, scores - me.fear * seen[:, PREDATOR], -np.inf), own.key)


class Bayes(Learner):
    def choose(self, me, we, seen, own):
        weights = me.centre + me.daring * me.root @ [bell(own.key, 3 + n) for n in range(width(me))]
        return best(scaled(seen) @ weights, own.key)

    def study(self, me, we, lesson):
        move, gain = digest(me, lesson)
        covariance = me.root @ me.root.T
        variance = move @ covariance @ move + me.noise**2
        me.centre += covariance @ move * (gain - me.centre @ move) / variance
        me.root -= np.outer(covariance @ move, move @ me.root) / (
            variance + me.noise * variance**0.5
        )
        posterior = np.linalg.inv(np.linalg.inv(covariance) + np.outer(move, move) / me.noise**2)
        np.testing.assert_allclose(me.root @ me.root.T, posterior, atol=1e-7)
        me.root += we.drift * (np.eye(width(me)) - me.root)


class Genetic(Learner):
    def choose(self, me, we, seen, own):
        steering = me.fitness.argmax() if we.elite else int(me.n_moves) % 6
        return best(scaled(seen) @ me.policies[steering], own.key)

    def mutated(self, policy, size, key):
        policy = policy + size * np.array([bell(key, n) for n in range(len(policy))])
        return policy / np.linalg.norm(policy)

    def study(self, me, we, lesson):
        blank = np.zeros(width(me))
        if me.n_moves == 0:
            me.policies = np.array([self.mutated(blank, 1, lesson.key ^ n) for n in range(6)])
        move, gain = digest(me, lesson)
        me.fitness += me.forgetting * (gain * me.policies @ move - me.fitness)
        if me.n_moves % we.generation == 0:
            first, second, *_, worst = np.argsort(-me.fitness, kind="stable")
            second = second if we.crossover else first
            coins = [below(lesson.key, width(me) + n, 2) for n in range(width(me))]
            genes = np.where(coins, me.policies[first], me.policies[second])
            me.policies[worst] = self.mutated(np.array(genes), me.variation, lesson.key)
            me.fitness[worst] = (me.fitness[first] + me.fitness[second]) / 2


class Market(Genetic):
    def study_all(self, selves, shared, lessons):
        super().study_all(selves, shared, lessons)
        for me, we, lesson in zip(selves, shared, lessons, strict=True):
            if we.trade and lesson.neighbour >= 0:
                lesson.payment = self.shop(me, selves[lesson.neighbour], lesson.energy)

    def shop(self, me, seller, energy):
        """Return what it pays."""
        offered = seller.fitness.argmax()
        if seller.fitness[offered] - me.fitness.max() <= me.caution or energy <= 4 * seller.price:
            return 0
        worst = np.argsort(-me.fitness, kind="stable")[-1]
        me.policies[worst], me.fitness[worst] = seller.policies[offered], seller.fitness[offered]
        me.n_bought += 1
        seller.n_sold += 1
        return seller.price


class Analogy(Learner):
    def likeness(self, we, cases, move):
        nearness = we.reach / (we.reach + ((cases.T - move) ** 2).sum(axis=1))
        return move @ cases * (nearness if we.kernel else 1)

    def absorb(self, we, cases, weights, move, target, softness):
        error = target - weights @ self.likeness(we, cases, move)
        excess, weakest = np.sign(error) * max(abs(error) - 0.1, 0), abs(weights).argmin()
        if abs(excess) * (move @ move) / ((move @ move) ** 2 + softness) > 4 * abs(
            weights[weakest]
        ):
            cases[:, weakest], weights[weakest] = move, 0
        likeness = self.likeness(we, cases, move)
        weights += excess * likeness / (likeness @ likeness + softness)

    def scores(self, me, we, cases, weights, seen):
        return [weights @ self.likeness(we, cases, contrast(me, view)) for view in seen]

    def choose(self, me, we, seen, own):
        return best_or_whim(
            self.scores(me, we, me.cases, me.weights, seen), own.key, me.curiosity, me.n_moves
        )

    def study(self, me, we, lesson):
        self.absorb(
            we, me.cases, me.weights, *digest(me, lesson), me.softness * min(me.n_moves, we.span)
        )


class Clan(Analogy):
    """Here `we` is the pool of one lineage."""

    def choose(self, me, we, seen, own):
        scores = self.scores(me, we, we.cases, we.weights, seen)
        return best_or_whim(scores, own.key, me.curiosity, we.n_lessons)

    def study(self, me, we, lesson):
        we.n_lessons += 1
        softness = me.softness * min(we.n_lessons, we.span)
        self.absorb(we, we.cases, we.weights, *digest(me, lesson), softness)


class Gradient(Learner):
    def hidden(self, net, move):
        summed = net.bias + move @ net.inner
        return 2 * summed / (2 + abs(summed))

    def predict(self, net, move):
        return net.direct @ move + net.outer @ self.hidden(net, move)

    def backpropagate(self, we, net, move, target, rate):
        error, hidden = target - self.predict(net, move), self.hidden(net, move)
        slope = 4 / (2 + abs(net.bias + move @ net.inner)) ** 2
        net.direct += error * move / net.evidence / (1 + (move**2 / net.evidence).sum())
        net.evidence = np.minimum(net.evidence + move**2, we.span)
        step = rate * np.clip(error, -10, 10)
        net.bias += we.inner_rate * step * net.outer * slope
        net.inner += we.inner_rate * step * np.outer(move, net.outer * slope)
        net.outer += step * hidden

    def choose(self, me, we, seen, own):
        scores = [self.predict(me, contrast(me, view)) for view in seen]
        return best_or_whim(scores, own.key, me.curiosity, me.n_moves)

    def study(self, me, we, lesson):
        move, gain = digest(me, lesson)
        rate = me.rate / (1 + me.n_moves / we.settling) ** 0.5
        self.backpropagate(we, me, move, gain, rate * we.hidden_layer)


class Ecology(Gradient):
    def at_rest(self, me):
        return np.where(np.isin(range(width(me)), (FOOD, PREY, ROOM)), 0, me.usual_view)

    def option(self, me, view, resting):
        return np.array(
            [*describe(me, view), 4 / (1 + me.stock), 2 * view[FOOD] / (1 + me.stock), resting]
        )

    def choose(self, me, we, seen, own):
        survey(me, seen)
        me.stock = seen[:, [FOOD, FOOD_BEYOND]].sum()
        options = [
            self.option(me, view, n == REST) for n, view in enumerate([*seen, self.at_rest(me)])
        ]
        choice = best([self.predict(we, option) for option in options], own.key)
        if uniform(own.key, 1) < me.curiosity / (1 + we.n_lessons / 5000):
            choice = below(own.key, 2, 7)
        me.rested = choice == REST
        return choice

    def study_all(self, selves, shared, lessons):
        we, stock = shared[0], np.mean([me.stock for me in selves])
        if we.famine and not we.had_famine:
            we.plenty = max(we.plenty, stock)
            we.had_famine = stock < we.famine * we.plenty
        super().study_all(selves, shared, lessons)

    def study(self, me, we, lesson):
        lesson.observed = self.at_rest(me) if me.rested else lesson.observed
        option = self.option(me, lesson.observed, me.rested)
        if we.famine:
            lesson.reward -= we.had_famine * me.care * we.plenty * lesson.eaten / (1 + me.stock)
        gain = appraise(me, lesson)
        if not we.famine:
            gain += me.care * (np.log1p(me.stock - lesson.eaten) - np.log1p(me.stock))
        we.n_lessons += 1
        rate = me.rate / min(1 + we.n_lessons / 5000, 10)

        def teach(move, target):
            self.backpropagate(we, we, move, target, rate)

        in_hindsight(me, we.n_lessons < 1500, option, gain, self.predict(we, option), teach)


class Process(Learner):
    def choose(self, me, we, seen, own):
        survey(me, seen)
        return best(scaled(seen) @ (me.belief @ we.weights)[: width(me)], own.key)

    def study(self, me, we, lesson):
        def teach(move, target):
            errors = target - we.weights @ move
            likelihood = (1 + errors**2 / (5 * we.noise)) ** -3 / we.noise**0.5
            me.belief = ((1 - me.change) * me.belief + me.change / 2) * likelihood
            me.belief = me.belief / me.belief.sum() if we.hidden_state else np.array([1.0, 0])
            for n in np.flatnonzero(me.belief > we.unlikely):
                gain = we.doubt[n] @ move / (move @ we.doubt[n] @ move + we.noise[n] / me.belief[n])
                we.weights[n] += gain * errors[n]
                we.doubt[n] -= np.outer(gain, move @ we.doubt[n])
                we.doubt[n] += we.drift * np.diag(0.25 - we.doubt[n].diagonal())
                we.noise[n] += me.belief[n] * (errors[n] ** 2 + 0.01 - we.noise[n]) / 500

        move, gain = describe(me, lesson.observed), appraise(me, lesson)
        we.n_lessons += 1
        in_hindsight(me, we.n_lessons < 1500, move, gain, me.belief @ we.weights @ move, teach)


class Rules(Learner):
    def facts(self, view):
        passed = view[:, None] >= np.outer(UNITS[: len(view)], (0.25, 0.75, 1.75))
        return sum(1 << int(test) for test in np.flatnonzero(passed))

    def amounts(self, needs, subjects, facts, move):
        return (needs & facts == needs) * np.append(move, 1)[subjects]

    def verdict(self, book, facts, move):
        return book.values @ self.amounts(book.needs, book.subjects, facts, move)

    def revise(self, book, facts, move, target, limit):
        times = self.amounts(book.needs, book.subjects, facts, move)
        shares = times / (book.evidence + 1)
        book.values += (target - book.values @ times) * shares / (1 + shares @ times)
        book.evidence = np.minimum(book.evidence + times**2, limit)

    def adopt(self, book, needs, subject, value, evidence):
        strengths = book.values**2 * book.evidence
        known = ((book.needs == needs) & (book.subjects == subject)).any()
        if known or value**2 * evidence <= strengths.min():
            return False
        n = strengths.argmin()
        book.needs[n], book.subjects[n], book.values[n], book.evidence[n] = (
            needs,
            subject,
            value,
            evidence,
        )
        return True

    def induce(self, me, we):
        diary = list(zip(me.diary_facts, me.diary_moves, me.diary_gains, strict=True))[
            : int(me.n_moves)
        ]
        errors = np.array([gain - self.verdict(me, facts, move) for facts, move, gain in diary])
        errors -= errors.mean()

        def fit(rule):
            times = np.array([self.amounts(*rule, facts, move) for facts, move, _ in diary])
            evidence = times.var() * len(times) + 2
            return times @ errors / evidence, evidence

        def merit(rule):
            return fit(rule)[0] ** 2 * fit(rule)[1]

        bar = me.doubt * errors.var()
        simple = max(((0, feature) for feature in range(width(me))), key=merit)
        rule = simple if merit(simple) > bar else (0, -1)
        narrow = max(((1 << test, rule[1]) for test in range(3 * width(me))), key=merit)
        if we.conditions and merit(narrow) > max(merit(simple), bar) + bar:
            rule = narrow
        if rule != (0, -1):
            self.adopt(me, *rule, *fit(rule))

    def reflect(self, me, we, facts, move, gain):
        entry = (int(me.n_moves) - 1) % 16
        me.diary_facts[entry], me.diary_moves[entry], me.diary_gains[entry] = (
            facts,
            move[: width(me)],
            gain,
        )
        self.revise(me, facts, move, gain, we.span)
        if me.n_moves % 8 == 0:
            self.induce(me, we)

    def choose(self, me, we, seen, own):
        scores = [self.verdict(me, self.facts(view), contrast(me, view)) for view in seen]
        return best_or_whim(scores, own.key, me.curiosity, me.n_moves)

    def study(self, me, we, lesson):
        self.reflect(me, we, self.facts(lesson.observed), *digest(me, lesson))


class Regulation(Rules):
    def choose(self, me, we, seen, own):
        survey(me, seen)
        lawful, liked = (
            np.array([self.verdict(book, self.facts(view), describe(me, view)) for view in seen])
            for book in (we, me)
        )
        return best(np.where(lawful >= lawful.max() - me.leeway, lawful + liked, -np.inf), own.key)

    def clear(self, we, motions):
        we.support[motions] = we.testimony[motions] = 0
        we.motion_needs[motions] = np.where(np.asarray(motions) < len(we.support) - 6, 0, -1)

    def sit(self, we):
        needed = np.where(np.arange(len(we.support)) < len(we.support) - 6, 7, 20) * we.variance
        proofs = we.support**2 / (we.testimony + 1) / needed
        if proofs.max() > 1:
            n, evidence = proofs.argmax(), we.testimony[proofs.argmax()] + 1
            rule = we.motion_needs[n], we.motion_subjects[n]
            we.n_enacted += self.adopt(we, *rule, we.support[n] / evidence, evidence)
            self.clear(we, n)
        failed = (we.needs != -1) & (we.values**2 * we.evidence < we.variance)
        we.needs[failed], we.values[failed], we.evidence[failed] = -1, 0, 0
        we.n_repealed += failed.sum()

    def testify(self, we, facts, move, target):
        error = target - self.verdict(we, facts, move)
        self.revise(we, facts, move, target, we.law_span)
        we.n_lessons += 1
        we.variance += (error**2 + 0.01 - we.variance) / min(we.n_lessons, 2000)
        times = self.amounts(we.motion_needs, we.motion_subjects, facts, move)
        we.support += times * error
        we.testimony += times**2
        if we.n_lessons % 25 == 0:
            self.sit(we)
        if we.n_lessons % 2000 == 0:
            self.clear(we, np.arange(len(we.support)))

    def study(self, me, we, lesson):
        facts, move = self.facts(lesson.observed), describe(me, lesson.observed)
        gain, expected, is_young = (
            appraise(me, lesson),
            self.verdict(we, facts, move),
            we.n_lessons < 1500,
        )
        self.reflect(me, we, facts, move, gain - expected)
        if not we.rulebook:
            return
        places, rules = (
            np.flatnonzero(we.motion_needs == -1),
            np.flatnonzero((me.needs > 0) & (me.subjects >= 0)),
        )
        if len(places) and len(rules):
            we.motion_needs[places[0]], we.motion_subjects[places[0]] = (
                me.needs[rules[0]],
                me.subjects[rules[0]],
            )
            me.needs[rules[0]], me.values[rules[0]], me.evidence[rules[0]] = -1, 0, 0
        known = facts if is_young else me.last_facts
        in_hindsight(
            me, is_young, move, gain, expected, lambda *lesson: self.testify(we, known, *lesson)
        )
        me.last_facts = me.last_facts if is_young else facts


class Master(Learner):
    def terms(self, me, seen, view):
        """Return a row for the move, one for its tests, its products, and its surroundings."""
        move = scaled(view - seen.mean(axis=0))
        surroundings = scaled(seen.mean(axis=0) - me.usual_view) * (me.n_moves > 0)
        return np.vstack([move, move > 0.5, np.outer(surroundings, move), surroundings])

    def choose(self, me, we, seen, own):
        guesses = np.array([12**0.5 * (uniform(own.key, 3 + n) - 0.5) for n in range(width(me))])
        weights = me.weights.copy()
        weights[0] += me.daring * guesses * me.doubt[0] ** 0.5
        scores = [(weights * self.terms(me, seen, view))[:-1].sum() for view in seen]
        return best_or_whim(scores, own.key, me.curiosity, 0)

    def study(self, me, we, lesson):
        terms = self.terms(me, lesson.seen, lesson.observed)
        error = me.last_gain + (me.weights * (me.foresight * terms - me.last_terms)).sum()
        error = np.sign(error) * np.clip(abs(error) - me.tolerance, 0, 1 / me.scepticism)
        strengths = np.array([1, me.tests, *[me.products] * width(me), 1])
        levers = me.rate * strengths[:, None] * me.doubt * me.last_terms
        levers /= 1 + (levers * me.last_terms).sum()
        me.weights += error * levers
        me.doubt *= 1 - me.settling * levers * me.last_terms
        me.doubt += me.drift * (1 - me.doubt)
        me.last_terms, me.last_gain = terms, lesson.reward - me.usual_reward
        me.n_moves = min(me.n_moves + 1, 12)
        me.usual_reward += me.last_gain / me.n_moves
        me.usual_view += (lesson.seen.mean(axis=0) - me.usual_view) / me.n_moves

    def study_all(self, selves, shared, lessons):
        super().study_all(selves, shared, lessons)
        for me, lesson in zip(selves, lessons, strict=True):
            if lesson.neighbour >= 0 and selves[lesson.neighbour].usual_reward > me.usual_reward:
                me.weights += me.imitation * (selves[lesson.neighbour].weights - me.weights)
        mean = np.mean([me.weights for me in selves], axis=0)
        for me in selves:
            me.weights += me.trust * (mean - me.weights)
