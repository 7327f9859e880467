"""A shop's files to one dataset and a receipt. `read.py` gives the stages in order."""
