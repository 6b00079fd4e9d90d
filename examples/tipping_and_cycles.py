"""How the slope decides between one equilibrium, two, and none."""

import fcmstudio as fs

SLOPES = [1, 2, 3, 5]


def main() -> None:
    grassland = fs.load_example("tipping").entries[0]
    sweep = fs.sweep_slope(grassland.map, "Grass", SLOPES, grassland.dynamics)
    for place, slope in enumerate(SLOPES):
        ends = " or ".join(f"{level:.2f}" for level in sweep.equilibria(place))
        print(f"Slope {slope}: Grass ends at {ends}")

    market = fs.load_example("cycle").entries[0]
    for slope in (1, 2):
        run = fs.simulate(market.map, market.dynamics.replace(slope=slope))
        print(f"The market at slope {slope}: {run.summary}")


if __name__ == "__main__":
    main()
