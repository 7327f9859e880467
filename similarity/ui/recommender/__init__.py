"""The Recommender page: a file for each tab, and what they share."""
