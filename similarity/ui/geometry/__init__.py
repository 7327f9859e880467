"""The Geometry page, in parts."""
