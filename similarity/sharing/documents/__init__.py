"""What a link to documents holds."""
