"""Which lines are of one product, buyer and order, and which of them count."""
