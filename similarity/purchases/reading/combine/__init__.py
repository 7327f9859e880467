"""How the order lines of several files fit: overlaps, stores and returns."""
