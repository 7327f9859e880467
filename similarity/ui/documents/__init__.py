"""The Documents page: a file for each tab, and what they share."""
