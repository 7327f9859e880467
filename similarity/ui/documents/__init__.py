"""The Documents page, in parts."""
