"""A small world in which every animal steps its own copy of a map to choose what to do.

Each tick an animal's senses are written into the external concepts, its map moves one step, and
it takes the strongest action. A sense reaches an action through a feeling, so reactions take two
ticks. One call steps the minds of a whole species.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import fcmstudio as fs

Floats = NDArray[np.float64]

SIDE = 40  # the world is a square of grass patches, and wraps round
SIGHT = 4.0
REGROWTH = 0.012
#: The chance that a pounce succeeds, and the energy that it brings.
CATCH, MEAL = 0.35, 0.8
#: How far each action moves an animal, and the energy that it costs.
PACES = {"Flee": 1.0, "Graze": 0.0, "Wander": 0.8, "Chase": 1.3, "Prowl": 0.8, "Rest": 0.0}
UPKEEP, EFFORT = 0.012, 0.014


@dataclass
class Species:
    """Every array has a row for each animal."""

    mind: fs.MapEntry
    states: Floats
    places: Floats
    energy: Floats
    #: The chance in each tick that a well-fed animal has young.
    fertility: float

    def decide(self, senses: dict[str, Floats]) -> NDArray[np.str_]:
        mind = self.mind.map
        for name, levels in senses.items():
            self.states[:, mind.index(name)] = levels
        one_step = self.mind.dynamics.replace(max_steps=1)
        self.states = fs.simulate_many(mind, one_step, self.states).finals.copy()
        actions = [concept.name for concept in mind.concepts if concept.group == "Actions"]
        urges = self.states[:, [mind.index(action) for action in actions]]
        return np.array([actions[place] for place in urges.argmax(axis=1)])

    def move(self, actions: NDArray[np.str_], headings: Floats) -> None:
        paces = np.array([PACES[action] for action in actions])
        lengths = np.linalg.norm(headings, axis=1).clip(min=1)
        self.places = (self.places + headings * (paces / lengths)[:, None]) % SIDE
        self.energy -= UPKEEP + EFFORT * paces

    def live_and_die(self, random: np.random.Generator) -> None:
        fertile = (self.energy > 0.6) & (random.random(len(self.energy)) < self.fertility)
        self.energy[fertile] /= 2
        rows = np.r_[np.flatnonzero(self.energy > 0), np.flatnonzero(fertile)]
        self.states, self.places = self.states[rows], self.places[rows]
        self.energy = self.energy[rows].clip(max=1)


class World:
    def __init__(self, seed: int = 0) -> None:
        self.random = np.random.default_rng(seed)
        self.grass = self.random.uniform(size=(SIDE, SIDE))
        minds = fs.load_example("minds")
        self.prey = self._species(minds["Prey"], 200, fertility=0.08)
        self.predators = self._species(minds["Predator"], 15, fertility=0.018)

    def _species(self, mind: fs.MapEntry, size: int, fertility: float) -> Species:
        places = self.random.uniform(0, SIDE, (size, 2))
        energy = self.random.uniform(0.4, 1, size)
        return Species(mind, np.tile(mind.map.initial, (size, 1)), places, energy, fertility)

    def tick(self) -> None:
        prey, predators = self.prey, self.predators
        # (predators, prey, 2): the short way round from each predator to each prey.
        gaps = (prey.places - predators.places[:, None] + SIDE / 2) % SIDE - SIDE / 2
        distances = np.linalg.norm(gaps, axis=2)
        nearness = (1.5 - distances / SIGHT).clip(0, 1)

        patches = tuple(prey.places.astype(int).T % SIDE)
        senses = {"Predator near": nearness.max(axis=0) ** 2, "Food near": self.grass[patches]}
        actions = prey.decide({**senses, "Low energy": 1 - prey.energy})
        grazing = np.zeros_like(self.grass)
        np.add.at(grazing, patches, actions == "Graze")
        eaten = 0.5 * self.grass * (grazing > 0)
        prey.energy += 0.4 * (actions == "Graze") * (eaten / grazing.clip(min=1))[patches]
        self.grass = (self.grass - eaten + REGROWTH).clip(max=1)
        away = gaps[distances.argmin(axis=0), np.arange(len(actions))]
        prey.move(actions, self._headings(actions == "Flee", away))

        senses = {"Prey near": nearness.max(axis=1), "Just fed": predators.energy**4}
        actions = predators.decide({**senses, "Low energy": 1 - predators.energy})
        quarry, hunters = distances.argmin(axis=1), np.arange(len(actions))
        predators.move(actions, self._headings(actions == "Chase", gaps[hunters, quarry]))
        lucky = self.random.random(len(actions)) < CATCH
        for hunter in hunters[(actions == "Chase") & (distances[hunters, quarry] < 1) & lucky]:
            if prey.energy[quarry[hunter]] > 0:
                prey.energy[quarry[hunter]] = 0
                predators.energy[hunter] += MEAL

        for species in (prey, predators):
            species.live_and_die(self.random)

    def _headings(self, aiming: NDArray[np.bool_], aims: Floats) -> Floats:
        return np.where(aiming[:, None], aims, self.random.normal(0, 2, aims.shape))


def main(ticks: int = 400, seed: int = 0) -> None:
    world = World(seed)
    print("Tick  Prey  Predators")
    for tick in range(ticks + 1):
        prey, predators = len(world.prey.energy), len(world.predators.energy)
        if not prey or not predators:
            print(f"The {'predators' if prey else 'prey'} died out at tick {tick}.")
            return
        if tick % 20 == 0:
            print(f"{tick:4} {prey:5} {predators:10}  {'.' * (prey // 12)}{'x' * (predators // 3)}")
        world.tick()


if __name__ == "__main__":
    main()
