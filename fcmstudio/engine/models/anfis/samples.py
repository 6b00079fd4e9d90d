"""Built-in data for the ANFIS wizard, all generated here."""

import numpy as np
from numpy.typing import ArrayLike

from ..contract import Sample


def _greenhouse() -> dict[str, ArrayLike]:
    rng = np.random.default_rng(1)
    temperature = rng.normal(23, 6, 900).clip(6, 40)
    light, water = rng.uniform(2, 16, 900), rng.gamma(6, 0.5, 900).clip(0.5, 7)
    comfort = np.exp(-(((temperature - 24) / 9) ** 2))
    growth = 14 * comfort * np.tanh(light / 8) + 0.5 * water + rng.normal(0, 0.35, 900)
    return {
        "Temperature": temperature.round(1),
        "Light": light.round(1),
        "Water": water.round(2),
        "Growth": growth.round(2),
    }


def _robot_arm() -> dict[str, ArrayLike]:
    rng = np.random.default_rng(2)
    shoulder, elbow = rng.uniform(0, 150, 800).round(1), rng.uniform(0, 160, 800).round(1)
    hand = 40 * np.exp(1j * np.radians(shoulder)) + 30 * np.exp(1j * np.radians(shoulder + elbow))
    reach, height = np.array([hand.real, hand.imag]) + rng.normal(0, 0.5, (2, 800))
    return {
        "Shoulder": shoulder,
        "Elbow": elbow,
        "Reach": reach.round(1),
        "Height": height.round(1),
    }


def _comfort() -> dict[str, ArrayLike]:
    rng = np.random.default_rng(3)
    temperature, humidity = rng.normal(22, 5, 900), 100 * rng.beta(4, 4, 900)
    felt = temperature + (humidity - 50) * (temperature - 19) / 60 + rng.normal(0, 0.7, 900)
    pleasant = np.hypot((felt - 22) / 4.5, (humidity - 48) / 24) < 1
    feeling = np.where(pleasant, "Pleasant", np.where(felt < 22, "Chilly", "Stuffy"))
    return {"Temperature": temperature.round(1), "Humidity": humidity.round(), "Feeling": feeling}


SAMPLES = (
    Sample(
        "Greenhouse",
        "A plant's growth from temperature, light and water. Too warm is as bad as too cold.",
        _greenhouse,
        ("Growth",),
    ),
    Sample(
        "Robot arm",
        "Two targets at once: where the hand is, from the angles of two joints.",
        _robot_arm,
        ("Reach", "Height"),
    ),
    Sample(
        "Room comfort",
        "Three classes that no straight line separates, from temperature and humidity.",
        _comfort,
        ("Feeling",),
        classify=True,
    ),
)
