"""The Recommender page, in parts."""
