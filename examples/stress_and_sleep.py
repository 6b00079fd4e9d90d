"""Run a map, compare three interventions, and see what moves the outcome most."""

import fcmstudio as fs


def main() -> None:
    entry = fs.load_example("stress").entries[0]
    run = fs.simulate(entry.map, entry.dynamics)
    print(run.summary)

    targets = {"Stress": -1, "Sleep": 1, "Productivity": 1}
    scenarios = [entry.scenario(saved.name) for saved in entry.scenarios]
    print(f"{'':18}", *(f"{name:>12}" for name in targets))
    print(f"{'Baseline':18}", *(f"{run[name]:12.2f}" for name in targets))
    for scenario in scenarios:
        result = fs.run_scenario(entry.map, scenario, entry.dynamics)
        print(f"{scenario.name:18}", *(f"{result[name]:+12.2f}" for name in targets))

    ranking = fs.compare_scenarios(entry.map, scenarios, targets, entry.dynamics).ranking
    print(f"Best: {ranking[0]}")
    strongest = fs.sensitivity(entry.map, "Productivity", entry.dynamics)[0]
    print(f"Productivity depends most on {strongest.concept}")


if __name__ == "__main__":
    main()
