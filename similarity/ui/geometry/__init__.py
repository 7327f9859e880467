"""The Geometry page: the stage, and a file for each tab."""
