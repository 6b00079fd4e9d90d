"""Where the cards of a map go."""

from .cards import card_sizes
from .placing import METHODS, lay_out, positions, with_all_placed

__all__ = ["METHODS", "card_sizes", "lay_out", "positions", "with_all_placed"]
