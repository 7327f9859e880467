"""Which products sell together and which documents are alike."""
