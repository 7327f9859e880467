"""From columns with roles to order lines whose dates, quantities and money have been read."""
