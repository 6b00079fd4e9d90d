"""Reading and writing maps: matrices, edge lists, Mental Modeler, GraphML and PlantUML."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
