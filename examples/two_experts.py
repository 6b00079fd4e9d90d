"""Turn two made-up experts' words into weights, and find where they disagree."""

import fcmstudio as fs

NAMES = ["Social media", "Worry", "Mood"]
# Rows are causes and columns are effects.
OPINIONS = {
    "Expert 1": [
        ["", "slightly positive", "positive"],
        ["", "", "very negative"],
        ["", "", ""],
    ],
    "Expert 2": [
        ["", "very positive", "very negative"],
        ["", "", "negative"],
        ["", "", ""],
    ],
}


def main() -> None:
    summary = fs.ExpertPanel.from_matrices(NAMES, OPINIONS).summary()
    print(summary)
    disputed = summary.most_disputed[0]
    print(f"Most disputed: {disputed.cause} -> {disputed.effect}")
    for credibility in ([1, 1], [3, 1]):
        mood = fs.ExpertPanel.from_matrices(NAMES, OPINIONS, credibility=credibility).combine()
        weight = mood.weight(disputed.cause, disputed.effect)
        print(f"With credibilities {credibility} its weight is {weight:+.2f}")


if __name__ == "__main__":
    main()
