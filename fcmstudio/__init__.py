"""Fuzzy cognitive maps: draw, simulate, analyse and train them.

The public names are listed in ``__init__.pyi`` and load on first use. None of them needs Qt.
"""

import lazy_loader

__version__ = "1.0.0"

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
