"""Drive a map's external concepts through a day, and act on its strongest choice."""

import fcmstudio as fs

DAY = {
    "08:00": {"Sunshine": 0.8, "Deadline": 0.2, "Tiredness": 0.1},
    "11:00": {"Sunshine": 0.9, "Deadline": 0.9, "Tiredness": 0.2},
    "14:00": {"Sunshine": 0.6, "Deadline": 0.6, "Tiredness": 0.9},
    "17:00": {"Sunshine": 0.3, "Deadline": 1.0, "Tiredness": 0.3},
}


def main() -> None:
    mind = fs.load_example("day").entries[0]
    for hour, circumstances in DAY.items():
        run = fs.simulate(mind.map, mind.dynamics, hold=circumstances)
        print(hour, max(("Walk", "Work", "Nap"), key=run.__getitem__))


if __name__ == "__main__":
    main()
