"""The ways that a table holds purchases, each turned into one line per product bought."""
