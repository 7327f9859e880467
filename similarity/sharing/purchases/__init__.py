"""What a link to purchases holds, and what it withholds."""
