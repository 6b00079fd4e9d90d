"""Small maps that many tests use."""

import fcmstudio as fs


def farm():
    """Rain → Crops → Prices, with Prices pushing back on Crops."""
    cognitive_map = fs.CognitiveMap.from_matrix(
        ["Rain", "Crops", "Prices"],
        [[0, 0.8, 0], [0, 0, -0.6], [0, 0.3, 0]],
        initial=[0.9, 0.2, 0.5],
        external=["Rain"],
        name="Farm",
    )
    return cognitive_map.with_positions({0: (0, 0), 1: (220, 0), 2: (220, 180)})
