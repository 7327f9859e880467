"""A shop's catalogue, and the files that it imports."""
