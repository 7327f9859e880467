"""The questions that a dataset answers, one in each file."""
