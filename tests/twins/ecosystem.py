"""The phases, with dicts and lists. It is told the decisions, and has no learners."""

import math
from dataclasses import dataclass, field

import numpy as np
from twins import chance, land, lattice
from twins.heredity import named_draw
from twins.lattice import HEADINGS, MIRRORED, RING

ROCK = "rock"
DIGITS = [f"{half}{n}" for half in "BS" for n in range(7)]
GENE_DRAWS, GENE_LIMITS = (4, 6, named_draw("marker")), (1, math.inf, math.inf)


def digits_of(rule):
    return {half[0] + digit for half in rule.split("/") for digit in half[1:]} if rule else None


@dataclass(eq=False)
class Creature:
    id: int
    cells: list
    energy: float
    born: int
    level: int
    mind_level: int
    genes: list  # willingness, the energy to divide, and the marker
    rule: set | None  # its digits, such as "B2"
    parents: tuple = ()
    mirrored: dict = field(default_factory=dict)
    wound: str | None = None
    cause: str | None = None


class Ecosystem:
    def __init__(self, world):
        """A copy of a World at step 0."""
        self.scenario, self.config, self.seed = (
            world.config,
            world.config.organisms,
            world.config.seed,
        )
        self.shape, self.topology = world.cells.shape, world.config.world.topology
        self.rocks = set(map(tuple, np.argwhere(world.rocks).tolist()))
        self.wild = {
            tuple(cell): 0 for cell in np.argwhere(world.cells & (world.owners < 0)).tolist()
        }
        first_genes = [np.float32(value) for value in self.config.genes.model_dump().values()]
        first_rule = digits_of(self.config.body_rule and self.config.body_rule.start)
        self.first_heritage = ([*first_genes, 1.0], first_rule)
        self.living = [
            Creature(o.unique_id, o.cells, o.energy, 0, o.level, o.level, *self.first_heritage)
            for o in world.agents
        ]
        self.owner = {cell: creature for creature in self.living for cell in creature.cells}
        self.dead, self.now, self.next_id = [], 0, len(self.living) + 1
        self.n_founders = len(self.living)
        atlas = world._simulation.land and world._simulation.land.atlas
        self.grounds = land.grounds_of(self.scenario, atlas)
        self.automaton = land.Automaton(self.shape, self.topology, "triangular", self.grounds)

    def step(self, decisions):
        """`decisions` maps each id to a direction and a distance. Returns what each saw."""
        self.now += 1
        seen = {creature.id: self.sense(creature) for creature in self.living}
        self.move(decisions)
        self.grow()
        self.live()
        if self.config.merging:
            self.merge()
        self.divide()
        if self.config.lifespan:
            self.replace()
        if self.config.arising:
            self.arise()
        return seen

    def key(self, purpose):
        return chance.key_for(self.seed, self.now, purpose)

    def is_drawn(self, cell, step, name, share):
        key = chance.key_for(self.seed, step, named_draw(name))
        return chance.is_spore(key, self.shape[1], *cell, share)

    def is_blue(self, cell):
        return bool(self.config.food) and self.is_drawn(
            cell, 0, "soil", self.config.food.blue_share
        )

    def cue(self):
        every = self.config.food.cue if self.config.food else 0
        return every and chance.key_for(self.seed, (self.now - 1) // every, named_draw("cue")) % 2

    def worths(self, cells):
        """What the red ones among these wild cells give, and what the blue ones do."""
        food, n_blue = self.config.food, sum(map(self.is_blue, cells))
        each = [food.red, food.blue] if food else [1, 1]
        n_reversals = (self.now - 1) // food.reversal if food and food.reversal else 0
        red, blue = each[::-1] if (n_reversals + self.cue()) % 2 else each
        unit = self.config.energy.food
        return (len(cells) - n_blue) * (unit * red), n_blue * (unit * blue)

    def trait(self, name, creature):
        level = creature.mind_level if name == "vision" else creature.level
        return getattr(self.config, name)[level - 1]

    def walk(self, cell, heading):
        return lattice.walk(self.shape, self.topology, cell, heading)

    def around(self, cell, first=0):
        return [self.walk(cell, heading)[0] for heading in HEADINGS[first:] + HEADINGS[:first]]

    def obstacle(self, cell):
        return ROCK if cell is None or cell in self.rocks else self.owner.get(cell)

    def is_prey(self, hunter, other):
        return (
            ROCK not in (hunter, other) and 0 < hunter.level - other.level <= self.config.prey_gap
        )

    def reach(self, start, cells):
        """The cells connected with `start`, nearest first."""
        found = [start]
        for cell in found:
            for other in self.around(cell):
                if other in cells and other not in found:
                    found.append(other)
        return found

    def pieces(self, cells):
        found = []
        for cell in cells:
            if not any(cell in piece for piece in found):
                connected = self.reach(cell, cells)
                found.append([each for each in cells if each in connected])
        return found

    # 1. Sense

    def orient(self, creature):
        creature.mirrored, queue = {creature.cells[0]: False}, [creature.cells[0]]
        for cell in queue:
            for other, crossed in (self.walk(cell, heading) for heading in HEADINGS):
                if other in creature.cells and other not in creature.mirrored:
                    creature.mirrored[other] = creature.mirrored[cell] != crossed
                    queue.append(other)

    def ray(self, creature, cell, heading):
        """Its wild cells with their distances, what stops it, and how far off."""
        heading, food = MIRRORED[heading] if creature.mirrored[cell] else heading, []
        for distance in range(1, self.trait("vision", creature) + 1):
            cell, crossed = self.walk(cell, heading)
            heading = MIRRORED[heading] if crossed else heading
            if self.obstacle(cell):
                return food, self.obstacle(cell), distance
            food += [(cell, distance)] * (cell in self.wild)
        return food, None, None

    def cell_ahead(self, creature, heading, distance):
        height, rows = self.shape[0], np.array([row for row, _ in creature.cells])
        there = list(range(height))
        if self.topology == "torus":
            rows += height * np.where(2 * abs(rows - rows[0]) > height, np.sign(rows[0] - rows), 0)
        else:
            there += there[::-1]
        row, width = round(rows.mean()) % height + RING[heading][0] * distance, self.shape[1]
        column = creature.cells[0][1] + RING[heading][1] * distance
        column += width // 2 * (self.topology == "sphere" and not 0 <= row < height)
        column = min(max(column, 0), width - 1) if self.topology == "plane" else column % width
        return there[row % len(there)], column

    def ground_ahead(self, creature, heading, room):
        ground = self.grounds[self.cell_ahead(creature, heading, room)]
        spores = len(creature.cells) * ground.spores
        return {"spores": spores, "light": ground.light, "effort": ground.move}

    def look(self, creature, heading):
        rays = [self.ray(creature, cell, heading) for cell in creature.cells]
        rays = [ray for ray in rays if ray[1] is not creature]
        stops = [(obstacle, distance) for _, obstacle, distance in rays if obstacle]
        speed = self.trait("speed", creature)
        room = min([speed, *(distance - 1 for _, distance in stops)])
        food = [each for found, _, _ in rays for each in found]
        in_reach = [cell for cell, distance in food if distance <= room]
        prey = [distance for other, distance in stops if self.is_prey(creature, other)]
        threats = [1 / distance for other, distance in stops if self.is_prey(other, creature)]
        middle = (self.shape[0] - 1) / 2
        return {
            "food": len(in_reach),
            "food_beyond": len(food) - len(in_reach),
            "red": len(in_reach) - sum(map(self.is_blue, in_reach)),
            "blue": sum(map(self.is_blue, in_reach)),
            "cue": self.cue(),
            "worth": sum(self.worths(in_reach)),
            "prey": sum(distance <= min(room + 1, speed) for distance in prey),
            "prey_beyond": sum(distance > min(room + 1, speed) for distance in prey),
            "predator": max(threats, default=0),
            "room": room,
            **self.ground_ahead(creature, heading, room),
            "blocked": room == 0,
            "crowd": len(stops) / len(rays) if rays else 0,
            "equatorward": RING[heading][0] * np.sign(middle - creature.cells[0][0]),
        }

    def sense(self, creature):
        self.orient(creature)
        views = [self.look(creature, heading) for heading in HEADINGS]
        for direction, view in enumerate(views):
            flanks = [views[direction - 1], views[(direction + 1) % 6]]
            for name in ("prey", "predator", "crowd"):
                view[f"flank_{name}"] = sum(f[name] + f.get(f"{name}_beyond", 0) for f in flanks)
        return views

    # 3. Move

    def move(self, decisions):
        order = []
        for creature in self.living:
            creature.wound = None
            if decisions[creature.id][1]:
                order.append(creature)
                place = chance.below(self.key(chance.MOVE_ORDER), creature.id, len(order))
                order[place], order[-1] = order[-1], order[place]
        for creature in self.in_turn(order):
            if creature.cells:
                self.travel(
                    creature, HEADINGS[decisions[creature.id][0]], decisions[creature.id][1]
                )

    def in_turn(self, creatures):
        return creatures

    def travel(self, creature, heading, distance):
        travelled, effort, eaten = 0, 0, []
        while travelled < distance:
            flips = [creature.mirrored[cell] for cell in creature.cells]
            steps = [
                self.walk(cell, MIRRORED[heading] if flip else heading)
                for cell, flip in zip(creature.cells, flips, strict=True)
            ]
            targets = [cell for cell, _ in steps]
            if any(self.obstacle(cell) not in (None, creature) for cell in targets):
                self.bite(creature, targets)
                break
            torn = len(self.pieces(targets)) > len(self.pieces(creature.cells))
            if torn or len(set(targets)) < len(targets):
                break
            eaten += [cell for cell in targets if cell in self.wild]
            self.give(None, creature.cells)
            self.give(creature, targets)
            creature.cells = targets
            creature.mirrored = {
                cell: flip != crossed for (cell, crossed), flip in zip(steps, flips, strict=True)
            }
            travelled += 1
            effort += self.grounds[targets[0]].move
        worths = self.worths(eaten)
        fed = creature.energy + sum(worth for worth in worths if worth > 0)
        fed = max(fed + sum(worth for worth in worths if worth < 0), 0)
        creature.energy = fed - min(fed, effort * len(creature.cells) * self.config.energy.move)

    def give(self, creature, cells):
        for cell in cells:
            self.wild.pop(cell, None)
            self.owner.pop(cell, None)
            if creature:
                self.owner[cell] = creature

    def lose(self, creature, cell, wound):
        creature.cells = [each for each in creature.cells if each != cell]
        creature.wound = wound
        del self.owner[cell]

    def bite(self, hunter, targets):
        for cell in targets:
            victim = self.owner.get(cell)
            if victim and self.is_prey(hunter, victim):
                if self.config.armour and self.n_own(victim, cell) >= self.config.armour:
                    continue
                share = victim.energy / len(victim.cells)
                victim.energy -= share
                hunter.energy += self.config.energy.bite + self.config.energy.bite_share * share
                self.lose(victim, cell, "eaten")

    # 4. Automaton

    def verdict(self):
        live, key = np.zeros(self.shape, bool), self.key(chance.SPORES)
        for cell in np.ndindex(self.shape):
            live[cell] = cell in self.wild or cell in self.owner
            live[cell] |= chance.is_spore(key, self.shape[1], *cell, self.grounds[cell].spores)
        for number in range(2 * self.scenario.world.noise):
            live.flat[chance.below(self.key(chance.NOISE), number, live.size)] = number % 2
        for cell in self.rocks:
            live[cell] = False
        wanted = set(map(tuple, np.argwhere(self.automaton.step(live)).tolist())) - self.rocks
        regrowth = self.scenario.world.regrowth
        return {c for c in wanted if live[c] or self.is_drawn(c, self.now, "regrowth", regrowth)}

    def grow(self):
        wanted, prices = self.verdict(), self.config.energy
        self.wild = {cell: self.wild.get(cell, -1) + 1 for cell in wanted if cell not in self.owner}
        for creature in self.living:
            condemned = [cell for cell in creature.cells if cell not in wanted]
            unwanted = [cell for cell in condemned if not self.allows(creature, "S", cell)]
            for cell in unwanted:
                condemned.remove(cell)
                self.lose(creature, cell, "eroded")
            while len(condemned) * prices.keep_cell > creature.energy:
                self.lose(creature, condemned.pop(), "eroded")
            creature.energy -= len(condemned) * prices.keep_cell
            turn = chance.below(self.key(chance.GROWING), creature.id, 6)
            beside = dict.fromkeys(
                other for cell in creature.cells for other in self.around(cell, turn)
            )
            for cell in [each for each in beside if self.can_join(creature, each)]:
                small = len(creature.cells) < self.trait("full_size", creature)
                if small and creature.energy >= prices.new_cell:
                    creature.energy -= prices.new_cell
                    creature.cells.append(cell)
                    self.give(creature, [cell])

    def can_join(self, creature, cell):
        return self.wild.get(cell) == 0 and self.allows(creature, "B", cell)

    def n_own(self, creature, cell):
        return sum(other in creature.cells for other in self.around(cell))

    def allows(self, creature, half, cell):
        if creature.rule is None:
            return half == "S" or self.n_own(creature, cell) >= self.config.join_neighbours
        return f"{half}{self.n_own(creature, cell)}" in creature.rule

    # 5. Live

    def live(self):
        prices = self.config.energy
        for creature in list(self.living):
            size = len(creature.cells)
            light = sum(self.grounds[cell].light for cell in creature.cells)
            light *= creature.level**-prices.light_falloff
            if self.config.compact_light and size:
                compactness = sum(self.n_own(creature, cell) for cell in creature.cells) / size
                light *= (compactness / 3) ** self.config.compact_light
            lit = creature.energy + light
            upkeep = size * prices.cell_upkeep + (creature.level - 1) * prices.level_upkeep
            if self.config.mind:
                upkeep += (creature.mind_level - 1) * self.config.mind.upkeep
            creature.energy = min(lit - min(upkeep, lit), size * prices.store)
            if max(map(len, self.pieces(creature.cells)), default=0) < 3:
                self.die(creature, creature.wound)
            elif creature.energy <= 0:
                self.die(creature, "starved")

    def die(self, creature, cause):
        self.go_wild(creature.cells)
        creature.cause = cause
        self.living.remove(creature)
        self.dead.append(creature)

    def go_wild(self, cells):
        self.give(None, cells)
        self.wild |= dict.fromkeys(cells, 0)

    def bear(self, cells, energy, heritage, parents=()):
        child = Creature(self.next_id, cells, energy, self.now, *heritage, parents)
        if not self.config.mind:
            child.mind_level = child.level
        self.next_id += 1
        self.living.append(child)
        self.give(child, cells)
        return child

    # 6. Merge

    def is_willing(self, creature):
        return (
            creature.cause is None
            and self.now - creature.born >= max(self.config.maturity, 1)
            and creature.level < self.config.max_level
            and chance.uniform(self.key(chance.MERGING), creature.id) < creature.genes[0]
            and len(self.pieces(creature.cells)) == 1
        )

    def merge(self):
        for one in filter(self.is_willing, list(self.living)):
            touching = (self.owner.get(other) for cell in one.cells for other in self.around(cell))
            for two in touching:
                if two and two is not one and two.level == one.level and self.is_willing(two):
                    if len(one.cells + two.cells) > 64:
                        continue
                    key = chance.fold(self.key(chance.HEREDITY), self.next_id)
                    self.die(one, "merged")
                    self.die(two, "merged")
                    energy = one.energy + two.energy
                    self.bear(
                        one.cells + two.cells, energy, self.cross((one, two), key), (one.id, two.id)
                    )
                    break

    def cross(self, pair, key):
        genes = [pair[chance.below(key, draw, 2)].genes[n] for n, draw in enumerate(GENE_DRAWS)]
        mind_level = min(pair[chance.below(key, 3, 2)].mind_level + 1, self.config.max_level)
        coins, rule = chance.below(key, named_draw("body rule digits"), 2**14), None
        if self.config.body_rule:
            rule = {digit for n, digit in enumerate(DIGITS) if digit in pair[coins >> n & 1].rule}
        return pair[0].level + 1, mind_level, genes, rule

    # 7. Divide

    def divide(self):
        for creature in [each for each in self.living if each.born < self.now]:
            cells, pieces = creature.cells, self.pieces(creature.cells)
            if len(pieces) > 1:
                pieces.remove(max(pieces, key=len))
                crumbs = [cell for piece in pieces if len(piece) < 3 for cell in piece]
                self.go_wild(crumbs)
                creature.cells = [cell for cell in cells if cell not in crumbs]
                self.part(creature, [piece for piece in pieces if len(piece) >= 3], True)
            elif len(cells) >= max(self.trait("full_size", creature), 6) and (
                creature.energy >= len(cells) * float(creature.genes[1])
            ):
                self.split(creature)

    def split(self, creature):
        cells = creature.cells
        start = cells[chance.below(self.key(chance.DIVIDING), creature.id, len(cells))]
        far_half = self.reach(self.reach(start, cells)[-1], cells)[len(cells) // 2 :]
        piece = max(self.pieces([cell for cell in cells if cell in far_half]), key=len)
        if len(piece) >= 3:
            self.part(creature, [piece])

    def part(self, parent, pieces, are_fragments=False):
        per_cell = parent.energy / len(parent.cells)
        for piece in pieces:
            level, *rest = self.mutate(parent, chance.fold(self.key(chance.HEREDITY), self.next_id))
            if are_fragments and (self.config.body_rule or self.config.tissues):
                level = min(level, len(piece) - 2)  # with the usual full sizes
            child = self.bear(piece, per_cell * len(piece), (level, *rest), (parent.id,))
            parent.energy -= child.energy
            parent.cells = [cell for cell in parent.cells if cell not in piece]

    def mutate(self, parent, key):
        config, genes, rule = self.config, [], parent.rule
        level = self.mutate_level(parent.level, key, 0, 1)
        mind_draws = named_draw("mind mutates"), named_draw("mind rises")
        for gene, draw, limit in zip(parent.genes, GENE_DRAWS, GENE_LIMITS, strict=True):
            if chance.uniform(key, draw) < config.mutation:
                gene = float(gene) * math.exp(config.mutation_size * chance.bell(key, draw + 1))
            genes.append(np.float32(min(gene, limit)))
        lot = chance.uniform(key, named_draw("body rule mutates"))
        if config.body_rule and lot < config.body_rule.mutation:
            rule = rule ^ {DIGITS[1 + chance.below(key, named_draw("body rule digits"), 13)]}
        return level, self.mutate_level(parent.mind_level, key, *mind_draws), genes, rule

    def mutate_level(self, level, key, whether, which_way):
        rate = self.config.level_mutation
        if chance.uniform(key, whether) < (self.config.mutation if rate is None else rate):
            level += (-1, 1)[chance.below(key, which_way, 2)]
        return int(np.clip(level, 1, self.config.max_level))

    # 8. Replace

    def replace(self):
        lifespan, key = self.config.lifespan, chance.key_for(self.seed, 0, named_draw("lifespan"))
        for old in list(self.living):
            head_start = chance.below(key, old.id, lifespan) if old.id <= self.n_founders else 0
            if self.now - old.born + head_start >= lifespan:
                heritage = self.mutate(old, chance.fold(self.key(chance.HEREDITY), self.next_id))
                self.die(old, "aged")
                self.bear(old.cells, old.energy, heritage, (old.id,))

    # 9. Arise

    def arise(self):
        terms = self.config.arising
        settled = {cell for cell, age in self.wild.items() if age >= terms.after}
        while settled:
            cluster = self.reach(min(settled), settled)
            settled -= set(cluster)
            if terms.min_cells <= len(cluster) <= terms.max_cells:
                self.bear(cluster, terms.energy * len(cluster), (1, 1, *self.first_heritage))
