"""Tiny maps with known behaviour."""

import math

import numpy as np

import fcmstudio as fs

TANH = fs.Dynamics(activation="tanh")


def sigmoid(total):
    return 1 / (1 + math.exp(-total))


def linked(names, **weights):
    """``linked("ABC", AB=0.5)``: one letter a concept, one keyword a link."""
    matrix = np.zeros((len(names), len(names)))
    for (source, target), weight in weights.items():
        matrix[names.index(source), names.index(target)] = weight
    return fs.CognitiveMap.from_matrix(names, matrix)


def rivals():
    """Under tanh, three concepts that inhibit each other repeat every two steps."""
    return fs.CognitiveMap.from_matrix("ABC", np.eye(3) - 1)
