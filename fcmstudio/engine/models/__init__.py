"""Trainable models: MP-FCM, the Choquet integral, ANFIS and the particle swarm."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
