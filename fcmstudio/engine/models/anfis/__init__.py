"""ANFIS: fuzzy rules with bell-shaped conditions and linear results, learned from data."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
