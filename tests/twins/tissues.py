"""The laws of tissues, as docs/tissues.md tells them."""

from collections import Counter

import numpy as np
from twins import chance, genome
from twins.ecosystem import ROCK, Ecosystem
from twins.lattice import MIRRORED, RING

PLAIN = ("plain", 0)  # a role and a kind


def total(amounts):
    """One by one, since `sum` corrects its rounding."""
    result = 0.0
    for amount in amounts:
        result += amount
    return result


def added_up(meals):
    """From (eater, source, energy) to the energy by eater and source."""
    web = Counter()
    for eater, source, energy in meals:
        web[eater, source] += energy
    return web


class Tissues(Ecosystem):
    def __init__(self, world):
        super().__init__(world)
        self.keys, self.events = self.config.tissues, Counter()
        self.role = dict.fromkeys(self.owner, PLAIN)
        self.genomes = {each.id: genome.read(self.keys.genome) for each in self.living}
        self.meals = []  # in the last step: an id, "light", "grazing" or an id, and the energy
        self.nearest, self.developed = {}, {}  # by id: an id or None, and its cells at the time
        for creature in self.living:
            self.develop(creature)

    def step(self, decisions):
        self.meals = []
        self.rows = {each.id: self.cell_ahead(each, "E", 0)[0] for each in self.living}
        rooted = {each.id: (0, 0) for each in self.living if not each.speed}
        seen = super().step(decisions | rooted)
        for creature in self.living:
            if self.developed.get(creature.id) != creature.cells:
                self.develop(creature)
        return {id_: views for id_, views in seen.items() if id_ not in rooted}

    def in_turn(self, creatures):
        height = self.shape[0]
        n = height // (132 + 2 * max(self.config.speed)) // 2 * 2
        if n < 4:
            return creatures
        first = list(range(self.now % 2, n, 2))
        strips = first + [(strip + 1) % n for strip in first]
        return sorted(creatures, key=lambda each: strips.index(self.rows[each.id] * n // height))

    def acts_as(self, role):
        return "plain" if self.keys.neutral else role[0]

    def work(self, cell, **by_role):
        return by_role.get(self.acts_as(self.role[cell]), 0)

    def own_neighbours(self, creature, cell):
        return [self.role[other][0] for other in self.around(cell) if other in creature.cells]

    def first_fit(self, creature, cell, role, is_growth):
        rules = (rule for rule in self.genomes[creature.id] if rule.is_growth == is_growth)
        neighbours = self.own_neighbours(creature, cell)
        return next((rule for rule in rules if rule.fits(role, neighbours)), None)

    def develop(self, creature):
        for _ in range(self.keys.rounds):
            before = [self.role[cell] for cell in creature.cells]
            for cell in creature.cells:
                if rule := self.first_fit(creature, cell, self.role[cell][0], is_growth=False):
                    self.role[cell] = (rule.action, rule.kind)
            if before == [self.role[cell] for cell in creature.cells]:
                break
        self.developed[creature.id] = list(creature.cells)
        pushes = {"plain": self.keys.plain_thrust, "muscle": self.keys.muscle_thrust}
        thrust = total(self.work(cell, **pushes) for cell in creature.cells) / len(creature.cells)
        creature.speed = int(self.trait("speed", creature) * min(thrust, 1) + 0.5)
        best = max(creature.cells, key=lambda cell: self.work(cell, mouth=2, plain=1))
        creature.tooth = self.role[best]
        creature.scent = {rule.mark() for rule in self.genomes[creature.id]}

    def lose(self, creature, cell, wound):
        super().lose(creature, cell, wound)
        self.developed.pop(creature.id, None)

    def bear(self, cells, energy, heritage, parents=()):
        key = chance.fold(self.key(chance.HEREDITY), self.next_id)
        child = super().bear(cells, energy, heritage, parents)
        if parents:
            inherited = [self.genomes[parent] for parent in parents]
            self.genomes[child.id], event = genome.breed(inherited, self.keys, key)
            self.events[event] += 1
        else:
            self.genomes[child.id] = genome.read(self.keys.genome)
            self.role |= dict.fromkeys(cells, PLAIN)
        return child

    # Who bites whom

    def spares(self, hunter, victim):
        is_kin = len(hunter.scent ^ victim.scent) <= self.keys.kin
        return self.config.prey_gap == 0 or (is_kin and hunter.level <= victim.level)

    def is_in_range(self, tooth, hunter, victim):
        gaps = {
            "mouth": range(-self.keys.prey_above, self.keys.prey_below + 1),
            "plain": range(1, self.config.prey_gap + 1),
        }
        return hunter.level - victim.level in gaps.get(self.acts_as(tooth), ())

    def bite_chance(self, hunter, tooth, victim, flesh):
        biter, bitten = self.acts_as(tooth), self.acts_as(flesh)
        is_plant = bitten == "leaf" or (bitten == "shell" and victim.speed == 0)
        can_reach = self.is_in_range(tooth, hunter, victim) or (biter == "mouth" and is_plant)
        if self.spares(hunter, victim) or not can_reach:
            return 0
        if bitten != "shell":
            return 1
        if biter != "mouth":
            return 0
        return self.keys.fitting if tooth[1] == flesh[1] else self.keys.cracking

    # Sense

    def cast(self, creature, origin, heading, reach):
        """Its wild cells with their distances, what stops it, how far off, and at which cell."""
        cell, food = origin, []
        heading = MIRRORED[heading] if creature.mirrored[cell] else heading
        for distance in range(1, reach + 1):
            cell, crossed = self.walk(cell, heading)
            heading = MIRRORED[heading] if crossed else heading
            if self.obstacle(cell):
                return food, self.obstacle(cell), distance, cell
            food += [(cell, distance)] * (cell in self.wild)
        return food, None, None, None

    def look(self, creature, heading):
        leading = [c for c in creature.cells if self.cast(creature, c, heading, 1)[1] != creature]
        vision = max(self.trait("vision", creature), 1)
        rays = {
            cell: self.cast(creature, cell, heading, vision if n == 0 else 1)
            for n, cell in enumerate(leading)
        }
        stops = {cell: ray[1:] for cell, ray in rays.items() if ray[1] not in (None, creature)}
        room = min([creature.speed, *(distance - 1 for _, distance, _ in stops.values())])
        food = [each for found, *_ in rays.values() for each in found]
        in_reach = [cell for cell, distance in food if distance <= room]
        prey, threats, fellows = Counter(), [0], []
        for origin, (other, distance, cell) in stops.items():
            if other is ROCK:
                continue
            tooth = self.role[origin] if distance == 1 else creature.tooth
            name = "prey" if distance <= min(room + 1, creature.speed) else "prey_beyond"
            prey[name] += self.bite_chance(creature, tooth, other, self.role[cell])
            is_able = other.speed and self.is_in_range(other.tooth, other, creature)
            threats += [1 / distance] * bool(is_able and not self.spares(other, creature))
            fellows += [(distance, other.id)] * (other.speed > 0)
        return {
            "food": len(in_reach),
            "food_beyond": len(food) - len(in_reach),
            "red": len(in_reach) - sum(map(self.is_blue, in_reach)),
            "blue": sum(map(self.is_blue, in_reach)),
            "cue": self.cue(),
            "worth": sum(self.worths(in_reach)),
            "prey": prey["prey"],
            "prey_beyond": prey["prey_beyond"],
            "predator": max(threats),
            "room": room,
            **self.ground_ahead(creature, heading, room),
            "blocked": room == 0,
            "crowd": len(stops) / len(rays) if rays else 0,
            "equatorward": RING[heading][0]
            * np.sign((self.shape[0] - 1) / 2 - creature.cells[0][0]),
            "fellows": fellows,
        }

    def sense(self, creature):
        views = super().sense(creature)
        fellows = [each for view in views for each in view["fellows"]]
        _, self.nearest[creature.id] = min(fellows, default=(0, None))
        return views

    # Move

    def grazing(self, cell):
        return self.work(cell, plain=1, mouth=self.keys.mouth_grazing)

    def travel(self, creature, heading, distance):
        effort, food, poison = 0, [], []
        for pace in range(distance):
            flips = [creature.mirrored[cell] for cell in creature.cells]
            steps = [
                self.walk(cell, MIRRORED[heading] if flip else heading)
                for cell, flip in zip(creature.cells, flips, strict=True)
            ]
            targets = [cell for cell, _ in steps]
            if any(self.obstacle(cell) not in (None, creature) for cell in targets):
                key = chance.fold(self.key(chance.MOVE_ORDER), creature.id, 0, pace)
                if self.bite(creature, targets, key):
                    continue
                break
            torn = len(self.pieces(targets)) > len(self.pieces(creature.cells))
            if torn or len(set(targets)) < len(targets):
                break
            pairs = list(zip(creature.cells, targets, strict=True))
            worths = [
                sum(self.worths([to])) * self.grazing(c) for c, to in pairs if to in self.wild
            ]
            food.append(total(worth for worth in worths if worth > 0))
            poison.append(total(-worth for worth in worths if worth < 0))
            self.role |= {to: self.role[cell] for cell, to in pairs}
            self.give(None, creature.cells)
            self.give(creature, targets)
            if creature.id in self.developed:
                self.developed[creature.id] = list(targets)
            creature.cells = targets
            creature.mirrored = {
                cell: flip != crossed for (cell, crossed), flip in zip(steps, flips, strict=True)
            }
            effort += self.grounds[creature.cells[0]].move
        self.meals.append((creature.id, "grazing", total(food)))
        fed = max(creature.energy + total(food) - total(poison), 0)
        creature.energy = fed - min(fed, effort * len(creature.cells) * self.config.energy.move)

    def bite(self, hunter, targets, key):
        prices, has_bitten = self.config.energy, False
        for n, (own, cell) in enumerate(zip(hunter.cells, targets, strict=True)):
            if (victim := self.owner.get(cell)) in (None, hunter):
                continue
            odds = self.bite_chance(hunter, self.role[own], victim, self.role[cell])
            self.events["spared"] += self.spares(hunter, victim)
            if chance.uniform(key, n) < odds:
                worth = prices.new_cell + self.grazing(own) * prices.food
                share = victim.energy / len(victim.cells)
                gain = self.work(own, plain=self.keys.plain_bite, mouth=1) * worth
                gain += prices.bite_share * share
                victim.energy -= share
                hunter.energy += gain
                self.meals.append((hunter.id, victim.id, gain))
                self.events[f"{self.work(own, plain='plain', mouth='mouth')} bit"] += 1
                self.events[f"{self.acts_as(self.role[cell])} bitten"] += 1
                self.lose(victim, cell, "eaten")
                has_bitten = True
        return has_bitten

    # Grow

    def grow(self):
        wanted, prices = self.verdict(), self.config.energy
        self.wild = {cell: self.wild.get(cell, -1) + 1 for cell in wanted if cell not in self.owner}
        for creature in self.in_turn(self.living):
            key = chance.fold(self.key(chance.GROWING), creature.id)
            for n, cell in reversed(list(enumerate(creature.cells))):
                if cell in wanted:
                    continue
                is_worn = chance.uniform(key, n) < self.keys.wear and not self.work(cell, shell=1)
                self.events["worn"] += is_worn
                if is_worn or creature.energy < prices.keep_cell:
                    self.lose(creature, cell, "eroded")
                else:
                    creature.energy -= prices.keep_cell
            turn = chance.below(key, 64, 6)
            for cell in [other for own in creature.cells for other in self.around(own, turn)]:
                is_small = len(creature.cells) < self.trait("full_size", creature)
                is_able = is_small and creature.energy >= prices.new_cell
                if is_able and self.wild.get(cell) == 0 and self.wants(creature, cell):
                    creature.energy -= prices.new_cell
                    creature.cells.append(cell)
                    self.give(creature, [cell])
                    self.role[cell] = PLAIN
                    self.developed.pop(creature.id, None)

    def wants(self, creature, cell):
        if rule := self.first_fit(creature, cell, "plain", is_growth=True):
            self.events[rule.action] += 1
            return rule.action == "grow"
        return self.n_own(creature, cell) >= self.config.join_neighbours

    # Live

    def live(self):
        prices = self.config.energy
        for creature in list(self.living):
            size = len(creature.cells)
            light = total(
                self.grounds[cell].light * self.work(cell, plain=1, leaf=self.keys.leaf_light)
                for cell in creature.cells
            )
            light *= creature.level**-prices.light_falloff
            self.meals.append((creature.id, "light", light))
            upkeep = size * prices.cell_upkeep
            upkeep += prices.level_upkeep * (creature.level - 1) ** self.keys.level_power
            if self.config.mind:
                upkeep += (creature.mind_level - 1) * self.config.mind.upkeep
            upkeep += len(self.genomes[creature.id]) * self.keys.rule_upkeep
            lit = creature.energy + light
            creature.energy = min(lit - min(upkeep, lit), size * prices.store)
            if max(map(len, self.pieces(creature.cells)), default=0) < 3:
                self.die(creature, creature.wound)
            elif creature.energy <= 0:
                self.die(creature, "starved")
