"""A purchase file to clean order lines and a receipt."""

from similarity.purchases.reading.read import outline, read_purchases

__all__ = ["outline", "read_purchases"]
