"""Which products sell together and which documents are alike."""

from similarity.vectors import cosine
