"""From texts to TF-IDF vectors, their neighbours, and why the two metrics disagree."""
