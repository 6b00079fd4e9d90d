"""Trainable models: MP-FCM, the Choquet integral, ANFIS and the particle swarm."""
