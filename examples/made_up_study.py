"""Merge the maps of a made-up study, and put one question to each group. Nobody was interviewed."""

import fcmstudio as fs


def main() -> None:
    project = fs.load_example("study")
    groups = {saved.map_id: saved.group for saved in project.study.participants}
    people = [
        fs.Participant(entry.map, groups[entry.id])
        for entry in project.entries
        if entry.id in groups
    ]

    # A real study would have a person look at each suggestion.
    names = fs.NameDictionary()
    for match in fs.suggest_matches(fs.Study(people)):
        print(f"Merging {match.label!r} into {match.into!r}")
        names = names.merged(match.label, match.into, opposite=match.opposite)
    study = fs.Study(people, names)

    for link in fs.aggregate(study).links:
        if link.conflict:
            print(f"People differ on the sign of {link.source} -> {link.target}")

    across = fs.scenario_by_group(study, fs.Scenario("Car-free centre", hold={"Car traffic": 0}))
    takings = across.names.index("Shop takings")
    for group in project.study.groups:
        print(f"{group} expect shop takings to change by {across[group].change[takings]:+.3f}")


if __name__ == "__main__":
    main()
