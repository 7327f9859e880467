"""Read-only snapshots of results, the store that serves them, and offline reports."""
